// What a solver tells its client beside the state of its worlds: events, and the answers to queries. They name their
// subjects by tags, which the client chose and never uses twice.
import { Vec3 } from "../math/vec3";
import { createPacket, vectorsIn } from "./Packet";

export enum ReportKind {
  /** About two colliders. Points follow. */
  ContactBegin,
  ContactStay,
  ContactEnd,
  /** About a trigger and another collider. */
  TriggerEnter,
  TriggerLeave,
  /** About a body. */
  Wake,
  Sleep,
  /** About a body or a cloth. */
  Rescue,
  /** About a joint. */
  Break,
  /** About a query, and a collider that it found. Points may follow. */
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
  /** Between the surfaces of a contact, or along a ray. */
  distance: f32;
  /** Along the normal, over the step. */
  impulse: f32;
}

/** Those of the batch that is being carried out. */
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
