// What a solver tells its client beside the state of its worlds: events, and the answers to queries. They name their
// subjects by tags, which the client chose and never uses twice.
import { Vec3 } from "../math/vec3";
import { createPacket, vectorsIn } from "./Packet";

export enum ReportKind {
  /** The three contact reports name two colliders, and ReportedPoints follow them. */
  ContactBegin,
  ContactStay,
  ContactEnd,
  /** The two trigger reports name a trigger and another collider. */
  TriggerEnter,
  TriggerLeave,
  /** Wake and Sleep name a body. */
  Wake,
  Sleep,
  /** Names a body or a cloth whose state was no longer finite, and has been reset. */
  Rescue,
  /** Names a joint that has broken. */
  Break,
  /** Names a query, and a collider that it found. ReportedPoints may follow. */
  Hit,
  /** Ends a query's hits. Words may follow, and `other` counts them. */
  Answer,
}

@shared
@unmanaged
export class Report {
  kind: ReportKind;
  /** The length of the whole record, in vectors. */
  vectors: i32;
  subject: i32;
  other: i32;
}

@shared
@unmanaged
export class ReportedPoint {
  position: Vec3;
  normal: Vec3;
  /** The distance between the surfaces of a contact, or along a ray. */
  distance: f32;
  /** The impulse along the normal, over the whole step. */
  impulse: f32;
}

/** The reports of the batch that is being executed. */
export const reports = createPacket();

/** Where the last report starts. */
let last = 0;

export function report(kind: ReportKind, subject: i32, other: i32 = 0): void {
  last = reports.length;
  const record = reports.append<Report>();
  record.kind = kind;
  record.vectors = vectorsIn<Report>();
  record.subject = subject;
  record.other = other;
}

/** Lengthens the last report by this many vectors for the caller to fill, and returns their address. */
export function attach(vectors: i32): usize {
  reports.at<Report>(last).vectors += vectors;
  return reports.extend(vectors);
}

export function reportPoint(position: Vec3, normal: Vec3, distance: f32, impulse: f32): void {
  const point = changetype<ReportedPoint>(attach(vectorsIn<ReportedPoint>()));
  point.position = position;
  point.normal = normal;
  point.distance = distance;
  point.impulse = impulse;
}
