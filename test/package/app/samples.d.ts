// What the manual's samples may use without declaring it. The package's own exports are not here: samples import them.
declare const scene: import("@babylonjs/core/scene.js").Scene;
declare const camera: import("@babylonjs/core/Cameras/camera.js").Camera;
declare const ball: import("@babylonjs/core/Meshes/mesh.js").Mesh;
declare const Vector3: typeof import("@babylonjs/core/Maths/math.vector.js").Vector3;
declare const Quaternion: typeof import("@babylonjs/core/Maths/math.vector.js").Quaternion;

declare const mesh: import("babylon-mmd/esm/Runtime/mmdMesh.js").MmdMesh;
declare const motion: import("babylon-mmd/esm/Loader/Animation/mmdAnimation.js").MmdAnimation;
declare const PmxReader: typeof import("babylon-mmd/esm/Loader/Parser/pmxReader.js").PmxReader;

declare const runtime: import("yuremono").MmdWorkerRuntime;
declare const model: import("yuremono").MmdWorkerModel;
declare const otherModel: import("yuremono").MmdWorkerModel;

declare function bone(name: string): import("yuremono").MmdWorkerModel["runtimeBones"][number];

declare const buffer: ArrayBuffer;
declare const positions: Float32Array;
declare const indices: Uint32Array;
declare function draw(positions: Float32Array, normals: Float32Array): void;
