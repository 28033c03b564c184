import { Observable } from "@babylonjs/core/Misc/observable.js";

/** An audio player whose time moves only when told to. It reports each command that it gets. */
export class FakePlayer {
  onDurationChangedObservable = new Observable();
  onPlaybackRateChangedObservable = new Observable();
  onPlayObservable = new Observable();
  onPauseObservable = new Observable();
  onSeekObservable = new Observable();
  paused = true;
  metadataLoaded = true;
  /** What `play` rejects with. */
  refusal = null;
  #time = 0;
  #rate = 1;

  constructor(duration, report = () => {}) {
    this.duration = duration;
    this.report = report;
  }

  get currentTime() {
    return this.#time;
  }

  set currentTime(time) {
    this._setCurrentTimeWithoutNotify(time);
    this.onSeekObservable.notifyObservers();
  }

  _setCurrentTimeWithoutNotify(time) {
    this.report("audio time", time);
    this.#time = time;
  }

  get playbackRate() {
    return this.#rate;
  }

  set playbackRate(rate) {
    this._setPlaybackRateWithoutNotify(rate);
    this.onPlaybackRateChangedObservable.notifyObservers();
  }

  _setPlaybackRateWithoutNotify(rate) {
    this.report("audio rate", rate);
    this.#rate = rate;
  }

  async play() {
    this.report("audio play");
    if (this.refusal) throw this.refusal;
    if (!this.paused) return;
    this.paused = false;
    this.onPlayObservable.notifyObservers();
  }

  pause() {
    this.report("audio pause");
    this.#stop();
  }

  load(duration) {
    this.duration = duration;
    this.onDurationChangedObservable.notifyObservers();
  }

  pass(seconds) {
    if (this.paused) return;
    this.#time = Math.min(this.#time + seconds * this.#rate, this.duration);
    if (this.#time === this.duration) this.#stop();
  }

  #stop() {
    if (this.paused) return;
    this.paused = true;
    this.onPauseObservable.notifyObservers();
  }
}
