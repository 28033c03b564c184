// The handles by which an app knows the things that the core tells it of.
import type { BodyOwner } from "../../rigid/RigBody.js";
import type { BaseGarment } from "../garment/BaseGarment.js";
import type { Attachment } from "../rig/Attachment.js";
import type { KernelSkeleton } from "../skeleton/KernelSkeleton.js";

/** The renderer's model and bones for each skeleton. Its adapter enters them as it makes the model. */
export const owners = new WeakMap<KernelSkeleton, BodyOwner>();

/** Each garment enters itself, so that an app without cloth bundles none of its code. */
export const garments = new WeakMap<Attachment, BaseGarment>();
