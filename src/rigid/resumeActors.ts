import { CommandKind, PartialPose } from "../wasm/records.generated.js";
import type { ActorRegistry } from "./ActorRegistry.js";
import { newQuat, newVec3 } from "./SolverSpace.js";

/** Gives the actors of a world that was built anew the state that reads show: the front buffer's, under any later writes. */
export function resumeActors({ world, space, actors }: ActorRegistry): void {
  for (const actor of actors) {
    const pose = {
      position: space.point(actor.position, newVec3()),
      rotation: space.rotation(actor.rotation, newQuat()),
    };
    world.write(CommandKind.SetPose, actor._id, PartialPose, {
      pose,
      hasPosition: true,
      hasRotation: true,
      isForOneStep: false,
    });
    if (actor.type !== "dynamic") continue;
    const [linear, angular] = [newVec3(), newVec3()];
    space.vector(actor.linearVelocity, linear);
    space.axial(actor.angularVelocity, 0, angular);
    world.setVelocity(actor._id, linear, angular);
    if (actor.isAsleep) world.send(CommandKind.SleepBody, actor._id);
  }
}
