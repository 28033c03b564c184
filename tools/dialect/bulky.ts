/** The inlined functions that take most room, and which cold code therefore calls. None passes a `@value` type. */
export const BULKY_FUNCTIONS = [
  "assembly/math/quat/multiply",
  "assembly/math/quat/rotate",
  "assembly/math/quat/normalizeQuat",
  "assembly/math/vec3/normalize",
  "assembly/math/vec3/cross",
  "assembly/math/trig/sin",
  "assembly/math/trig/atan2",
  "assembly/base/Buffer/List<*>#push",
  "assembly/base/Buffer/List<*>#resize",
  "assembly/base/Buffer/Records<*>#append",
  "assembly/base/Buffer/Records<*>#resize",
];
