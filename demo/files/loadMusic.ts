import { StreamAudioPlayer } from "babylon-mmd/esm/Runtime/Audio/streamAudioPlayer.js";
import { FileError } from "./FileError.js";

export interface Music {
  readonly player: StreamAudioPlayer;
  dispose(): void;
}

/** Resolves once the browser knows how long it is. */
export async function loadMusic(file: File): Promise<Music> {
  const player = new StreamAudioPlayer(null);
  const url = URL.createObjectURL(file);
  const dispose = (): void => {
    player.dispose();
    URL.revokeObjectURL(url);
  };
  // A failure is told as a duration of 0.
  await new Promise((resolve) => {
    player.onDurationChangedObservable.addOnce(resolve);
    player.source = url;
  });
  if (player.duration > 0 && player.duration < Infinity) return { player, dispose };
  dispose();
  throw new FileError(file, "cannot be played. Is it damaged, or of a kind that this browser does not know?");
}
