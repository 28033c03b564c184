// A voice that sings the vowels, by formant synthesis: the harmonics of a pitch, weighted by two resonances.
import { ByteWriter } from "../formats/ByteWriter.js";

const SAMPLE_RATE = 16_000;
const PITCH = 260;
const HARMONICS = 14;
/** The length of a vowel, with the pause after it (s). */
const VOWEL_TIME = 0.4;
/** The first two formants of a, i, u and o, and the width of each (Hz). */
const VOWELS = [
  [900, 1400],
  [330, 2800],
  [380, 1400],
  [520, 900],
];
const BANDWIDTH = 120;

/** The vowels, as a WAV file. */
export function voiceWav(): Uint8Array<ArrayBuffer> {
  const length = VOWEL_TIME * SAMPLE_RATE;
  const samples = VOWELS.flatMap((formants) =>
    Array.from({ length }, (_, i) => Math.sin((Math.PI * i) / length) * vowelAt(formants, i / SAMPLE_RATE)),
  );
  const ascii = (text: string): Uint8Array => new TextEncoder().encode(text);
  const wav = new ByteWriter().bytes(ascii("RIFF")).i32(36 + 2 * samples.length);
  // PCM, one channel, 16 bits.
  wav
    .bytes(ascii("WAVEfmt "))
    .i32(16)
    .u16(1)
    .u16(1)
    .i32(SAMPLE_RATE)
    .i32(2 * SAMPLE_RATE)
    .u16(2)
    .u16(16);
  wav.bytes(ascii("data")).i32(2 * samples.length);
  for (const sample of samples) wav.u16(Math.round(5000 * sample) & 0xffff);
  return wav.finish();
}

function vowelAt(formants: readonly number[], seconds: number): number {
  let sum = 0;
  for (let harmonic = 1; harmonic <= HARMONICS; harmonic++) {
    const frequency = harmonic * PITCH;
    for (const formant of formants)
      sum += Math.sin(2 * Math.PI * frequency * seconds) / (1 + ((frequency - formant) / BANDWIDTH) ** 2);
  }
  return sum;
}
