/** The kernel's copy of a rig's tolerances. src/core/rig/tolerances.ts gives each one's value, unit and reason. */
@shared
@unmanaged
export class RigTolerances {
  timeStep: f32;

  // The dead zone
  deadZoneDistance: f32;
  deadZoneAngle: f32;
  nudgeZones: f32;
  cutZones: f32;
  cutSteps: f32;
  lastingSteps: f32;
  maxPredictionSteps: f32;

  // Classifying a frame
  maxLag: f32;
  maxLead: f32;
  stallRatio: f32;
  jerkZones: f32;
  minFrameZones: f32;
  maxPredictionZones: f32;
  stillSpeed: f32;
  stillSpin: f32;
  maxPlaybackSpeedChange: f32;
  galeSpeed: f32;
  maxRootAcceleration: f32;
  rootSmoothingTime: f32;

  // The solver's input
  resetZones: f32;
  maxRootSpin: f32;
  maxTickInterval: f32;
  tickMemory: f32;
  tickGain: f32;
  tunnelCheckInterval: f32;
  tunnelChecks: i32;
  tunnelForgetChecks: i32;
  tunnelMaxDoublings: i32;
  tunnelSideCosine: f32;
  tunnelFoldCosine: f32;
  tunnelLoadCosine: f32;
  tunnelRecoveryTime: f32;
  sleepDistance: f32;
  sleepAngle: f32;
  sleepTime: f32;
  forcedSleepTime: f32;

  // The picture
  predictionSteps: f32;
  predictionShare: f32;
  filterTime: f32;
  filterFadeIn: f32;
  filterFadeOut: f32;
  filterDistance: f32;
  filterAngle: f32;
  filterCutoff: f32;
  idleFadeDelay: f32;
  idleFadeShare: f32;
  maxJointGap: f32;
  projectionTime: f32;
}
