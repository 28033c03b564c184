import type { IMmdRuntime } from "babylon-mmd/esm/Runtime/IMmdRuntime.js";

/** How far (frames of the motion) a follower may be from its leader, whose clock music can shift a little. */
const MAX_DRIFT = 0.25;

/** Runs a frame of a runtime that plays, pauses and seeks as another does. Call it before the leader's own frame. */
export function followLeader(leader: IMmdRuntime, follower: IMmdRuntime, deltaTime: number): void {
  // Music, which only the leader has, may outlast the motion.
  const end = follower.animationFrameTimeDuration;
  const frame = Math.min(leader.currentFrameTime, end);
  const plays = leader.isAnimationPlaying && frame < end;
  const drift = Math.abs(follower.currentFrameTime - frame);
  if (drift > (plays ? MAX_DRIFT : 0)) void follower.seekAnimation(frame, true);
  if (plays && !follower.isAnimationPlaying) void follower.playAnimation();
  if (!plays && follower.isAnimationPlaying) follower.pauseAnimation();
  follower.beforePhysics(deltaTime);
  follower.afterPhysics();
}
