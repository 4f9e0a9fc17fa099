const DOUBTFUL_BELOW = 0.6;

/** One phrase with this coder's view of it, in `state`. States are replaced and never changed, for undo. */
export class Phrase {
  follows = []; // the saves that `state` builds on
  feedback = null;

  constructor(scheme, { coding, span, ...fixed }) {
    Object.assign(this, { offered: {}, ...fixed, scheme, firstSpan: span, revision: coding?.revision ?? 0 });
    const { is_target, reason = "", values = {}, flagged = false, note = "" } = coding ?? fixed;
    this.state = { is_target, reason, values, flagged, note, span };
  }

  get isTarget() {
    return this.state.is_target;
  }

  get isDone() {
    return !this.isTarget || this.scheme.missing(this.state.values).length === 0;
  }

  /** Whether stepping through the essay stops here. */
  get isStop() {
    return this.isTarget || this.is_target || this.state.flagged;
  }

  get isWithdrawn() {
    return this.added && !this.isStop;
  }

  /** What Enter would commit to: the coder's values, over the offered ones, over unticked flags. */
  get shownValues() {
    const unticked = this.scheme.fields.filter((field) => field.isTick).map((field) => [field.id, "no"]);
    const offered = Object.entries(this.offered).map(([field, [level]]) => [field, level]);
    const values = { ...Object.fromEntries([...unticked, ...offered]), ...this.state.values };
    return this.scheme.settled(values, this.state.values);
  }

  /** Where the level that is shown for a field comes from. */
  standing(fieldId, levelId) {
    const [offered, confidence] = this.offered[fieldId] ?? [];
    if (this.state.values[fieldId] === levelId) return levelId === offered ? "accepted" : "chosen";
    const isGuess = levelId === offered && confidence !== null;
    return isGuess && confidence < DOUBTFUL_BELOW ? "offered doubtful" : "offered";
  }
}
