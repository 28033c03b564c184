// The contact points of two overlapping boxes, once the features that touch are known.
import { one } from "../../../math/floats";
import { Mat4 } from "../../../math/Mat4";
import { Vec3, cross, dot, largestAxis, normalize, vec3 } from "../../../math/vec3";
import { Polygon } from "../../../geometry/Polygon";
import { Collider } from "../../../body/Collider";
import { ContactSet } from "./ContactSet";

/** The most corners that a clipped face has: each of the four cuts can add one to a rectangle. */
const MAX_CORNERS = 8;
const MAX_POINTS = 4;

const polygon = Polygon.create(MAX_CORNERS);
const spare = Polygon.create(MAX_CORNERS);

/** Adds the one contact point where an edge of A passes an edge of B. */
export function addEdgeContact(
  contacts: ContactSet,
  a: Collider,
  edgeA: i32,
  b: Collider,
  edgeB: i32,
  distance: f32,
): void {
  const alongA = a.frame.axis(edgeA);
  const alongB = b.frame.axis(edgeB);
  const across = normalize(cross(alongA, alongB));
  const normal = across.timesSign(dot(across, b.frame.origin - a.frame.origin));
  const cornerA = farthestCorner(a, normal);
  const between = farthestCorner(b, -normal) - cornerA;
  const cosine = dot(alongA, alongB);
  const t = (dot(between, alongA) - dot(between, alongB) * cosine) / (one() - cosine * cosine);
  contacts.add(cornerA + alongA * t, normal, distance);
}

function farthestCorner(box: Collider, direction: Vec3): Vec3 {
  return box.frame.point(box.halfExtents.timesSign(box.frame.transposedDirection(direction)));
}

/** Adds up to four contact points, by clipping the most opposed face of `incident` to a face of `reference`. */
export function addFaceContacts(
  contacts: ContactSet,
  reference: Collider,
  face: i32,
  incident: Collider,
  referenceIsA: bool,
): void {
  const outward = reference.frame.axis(face);
  const normal = outward.timesSign(dot(outward, incident.frame.origin - reference.frame.origin));
  const u = nextAxis(face);
  const v = nextAxis(u);
  const half = reference.halfExtents;
  // The face's frame: x and y run along it, and z is the height above it.
  const frame = Mat4.of(
    reference.frame.axis(u),
    reference.frame.axis(v),
    normal,
    reference.frame.origin + normal * half.spread(face),
  );

  const slant = incident.frame.transposedDirection(normal);
  const incidentFace = largestAxis(slant.abs());
  const center = frame.transposedDirection(
    incident.frame.origin - halfEdge(incident, incidentFace).timesSign(slant.spread(incidentFace)) - frame.origin,
  );
  const side = frame.transposedDirection(halfEdge(incident, nextAxis(incidentFace)));
  const otherSide = frame.transposedDirection(halfEdge(incident, nextAxis(nextAxis(incidentFace))));
  polygon.count = 4;
  polygon.write(0, center - side - otherSide);
  polygon.write(1, center - side + otherSide);
  polygon.write(2, center + side + otherSide);
  polygon.write(3, center + side - otherSide);
  spare.setToClipped(polygon, vec3(1, 0, 0), half.lane(u));
  polygon.setToClipped(spare, vec3(-1, 0, 0), half.lane(u));
  spare.setToClipped(polygon, vec3(0, 1, 0), half.lane(v));
  polygon.setToClipped(spare, vec3(0, -1, 0), half.lane(v));

  const deepest = keepPenetrating(polygon);
  const count = min(polygon.count, MAX_POINTS);
  for (let i = 0; i < count; i++) {
    const corner = polygon[(deepest + (i * polygon.count) / count) % polygon.count];
    const onIncident = frame.point(corner);
    if (referenceIsA) contacts.add(onIncident - normal * corner.zzzz(), normal, corner.z());
    else contacts.add(onIncident, -normal, corner.z());
  }
}

function nextAxis(axis: i32): i32 {
  return axis == 2 ? 0 : axis + 1;
}

function halfEdge(box: Collider, axis: i32): Vec3 {
  return box.frame.axis(axis) * box.halfExtents.spread(axis);
}

/** Drops the corners above the face, and returns the index of the deepest. */
function keepPenetrating(corners: Polygon): i32 {
  let count = 0;
  let deepest = 0;
  for (let i = 0; i < corners.count; i++) {
    const corner = corners[i];
    corners.write(count, corner);
    deepest = select(count, deepest, corner.z() < corners[deepest].z());
    count += i32(corner.z() <= 0);
  }
  corners.count = count;
  return deepest;
}
