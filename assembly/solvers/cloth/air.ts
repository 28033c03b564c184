// Drag and lift on a flat face of area A and normal n, in air that passes it at velocity u:
//
//   F = ½ ρ A (Cd |u · n| u  +  Cl (u · n) (|u| n − (u · n) u / |u|))
//
// Drag lies along the flow and grows with the area that faces it. Lift lies across it, and peaks at 45°.
import { Records } from "../../base/Buffer";
import { TINY, one, splat } from "../../math/floats";
import { Vec3, cross, dot } from "../../math/vec3";
import { ClothSettings, Face } from "../../protocol/clothRecords";
import { PointsView } from "../../math/Particles";

/**
 * Adds each face's force to its three particles.
 *
 * @param massPerArea The fabric's mass per unit of area. It caps the force at what brings a face to the air's speed in
 * one `timeStep`.
 */
export function addAirForces(
  faces: Records<Face>,
  x: PointsView,
  v: PointsView,
  forces: PointsView,
  wind: Vec3,
  settings: ClothSettings,
  massPerArea: f32,
  timeStep: f32,
): void {
  const third = splat(1.0 / 3);
  const drag = splat(settings.drag);
  const lift = splat(settings.lift);
  const overtakingSpeed = splat(massPerArea / (timeStep * max(settings.drag, settings.lift)));
  for (let i = 0; i < faces.length; i++) {
    const face = faces[i];
    const a = forces.at(face.a);
    const b = forces.at(face.b);
    const c = forces.at(face.c);
    const flow = wind - (v[face.a] + v[face.b] + v[face.c]) * third;
    const normal = cross(x[face.b] - x[face.a], x[face.c] - x[face.a]);
    const speed = dot(flow, flow).max(splat(TINY)).sqrt();
    const doubleArea = dot(normal, normal).max(splat(TINY)).sqrt();
    const flux = dot(flow, normal);
    const across = normal * speed - flow * (flux / speed);
    const doubleForce = flow * (drag * flux.abs()) + across * ((lift * flux) / doubleArea);
    const share = doubleForce * (splat(1.0 / 6) * (overtakingSpeed / speed).min(one()));
    a.value += share;
    b.value += share;
    c.value += share;
  }
}
