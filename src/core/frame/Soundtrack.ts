/** What a soundtrack tells of. */
export type SoundtrackEvent = "durationChanged" | "playbackRateChanged" | "play" | "pause" | "seek";

/** The audio that playback keeps in sync with. It behaves as a media element does, and its times are in seconds. */
export interface Soundtrack {
  readonly duration: number;
  readonly currentTime: number;
  readonly playbackRate: number;
  readonly paused: boolean;
  play(): Promise<void>;
  pause(): void;
  /** Moves to a time, and raises `seek`. */
  seek(seconds: number): void;
  /** Moves to a time, and raises no event. */
  seekSilently(seconds: number): void;
  /** Sets the playback rate, and raises no event. */
  setRateSilently(rate: number): void;
  /** Adds a listener, and returns the function that removes it. */
  on(event: SoundtrackEvent, listener: () => void): () => void;
}
