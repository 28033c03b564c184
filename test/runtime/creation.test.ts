import { describe, expect, it, onTestFinished, vi } from "vitest";
import { loadModel } from "../../scenes/harness/headless.js";
import { startDancer, yuremono } from "../../scenes/harness/runtimes.js";
import { characterPmx, danceVmd } from "../../scenes/index.js";
import { RigTable } from "../../src/core/rig/RigTable.js";
import { forEachCommand, payloadOf } from "../../src/solver/queue/commands.js";
import { Slots } from "../../src/solver/Slots.js";
import { BodyDef, ColliderDef, CommandKind, SpringJointDef } from "../../src/wasm/records.generated.js";

const bytes = characterPmx();

async function open(fixture = {}) {
  const dancer = await startDancer(yuremono(), { model: bytes, ...fixture });
  onTestFinished(() => dancer.scene.dispose());
  return dancer;
}

/** The definitions of bodies, colliders and joints that wait in the queue for a model's world. */
function queuedFor(model) {
  const { id: own, channel } = model.core.physics.rigWorld.world;
  const layouts = {
    [CommandKind.DefineBody]: BodyDef,
    [CommandKind.DefineCollider]: ColliderDef,
    [CommandKind.DefineSpringJoint]: SpringJointDef,
  };
  const found = [];
  forEachCommand(channel.kernel, channel.queue, (command, kind, world, id) => {
    if (world === own && layouts[kind])
      found.push({ kind, id, ...layouts[kind].read(channel.kernel.view, payloadOf(command)) });
  });
  return found;
}

describe("a new model's rig", () => {
  it("is given to a new solver just as the kernel first queued it", async () => {
    const { model } = await open();
    const first = queuedFor(model);
    model.core.physics.rigWorld.world.rebuild();
    expect(first.length).toBeGreaterThan(2 * model.rigidBodyStates.length);
    expect(queuedFor(model).slice(first.length)).toEqual(first);
  });

  it("dances without an object for each body and joint", async () => {
    const reads = ["bodies", "joints", "links"].map((name) => vi.spyOn(RigTable.prototype, name, "get"));
    onTestFinished(() => vi.restoreAllMocks());
    const { frame } = await open({ motion: danceVmd() });
    for (let i = 0; i < 90; i++) frame();
    for (const read of reads) expect(read).not.toHaveBeenCalled();
  });

  it("keeps what the metadata said when it was made, while a later copy follows an edit", async () => {
    const { scene, runtime, model, mesh } = await open();
    const copy = await loadModel(scene, bytes);
    const { rigidBodies, joints } = mesh.metadata;
    Object.assign(copy.metadata, { rigidBodies, joints });
    const index = joints[0].rigidbodyIndexB;
    const { mass, name } = rigidBodies[index];
    const anchorOf = ({ bodies }) => bodies[index].modelJoints.map(({ anchorB }) => anchorB);
    Object.assign(rigidBodies[index], { mass: 2 * mass, name: "edited" });
    joints[0].position[1] += 1;

    const later = runtime.createMmdModel(copy);
    expect(model.bodies[index]).toMatchObject({ mass, name });
    expect(later.bodies[index]).toMatchObject({ mass: 2 * mass, name: "edited" });
    expect(anchorOf(later)).not.toEqual(anchorOf(model));
  });

  it("finds a body's bone by the name that it has now, though an earlier copy had the same bones", async () => {
    const { scene, runtime, mesh } = await open({
      arrange: ({ metadata }) => (metadata.rigidBodies[0].boneIndex = -1),
    });
    const copy = await loadModel(scene, bytes);
    const { bones, rigidBodies } = mesh.metadata;
    Object.assign(copy.metadata, { bones, rigidBodies });
    bones[3].name = rigidBodies[0].name = "renamed";
    expect(runtime.createMmdModel(copy).bodies[0].bone.name).toBe("renamed");
  });
});

describe("things whose commands are queued together", () => {
  it("take the lowest free ids, and keep the changes that come before their definitions are read", () => {
    const slots = new Slots("things", 9, { define: vi.fn(), remove: vi.fn(), generation: () => 0 });
    for (const name of "abc") slots.add(name);
    slots.remove(1);
    const read = vi.fn(() => [..."wxyz"]);
    expect(slots.addQueued(4, read)).toEqual([1, 3, 4, 5]);
    slots.remove(3);
    slots.set(4, "changed");
    expect(read).not.toHaveBeenCalled();
    expect([0, 1, 2, 3, 4, 5].map((id) => slots.get(id))).toEqual(["a", "w", "c", undefined, "changed", "z"]);
    expect(read).toHaveBeenCalledOnce();
    expect(slots.add("next")).toBe(3);
  });
});
