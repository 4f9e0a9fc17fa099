const FILLS = ["judged", "prefilled", "auto"];

/** The project's scheme as this page needs it. Values are {field id: level id}. */
export class Scheme {
  constructor(data, articlesHidden) {
    const isFlag = ({ levels }) => levels.map((level) => level.id).sort().join() === "no,yes";
    this.fields = data.fields
      .filter((field) => !(articlesHidden && field.id === data.outcome))
      .map((field) => ({ ...field, isTick: isFlag(field) && field.fill === "prefilled" }))
      .sort((a, b) => FILLS.indexOf(a.fill) - FILLS.indexOf(b.fill) || a.isTick - b.isTick);
    this.rules = data.dependencies.filter((rule) => this.field(rule.field) && this.field(rule.on_field));
    this.reasons = data.exclusion_reasons;
    for (const rule of this.rules) this.#putBefore(this.field(rule.on_field), this.field(rule.field));
  }

  #putBefore(field, dependent) {
    const [from, to] = [field, dependent].map((one) => this.fields.indexOf(one));
    if (from > to) this.fields.splice(to, 0, ...this.fields.splice(from, 1));
  }

  field(id) {
    return this.fields.find((field) => field.id === id);
  }

  level(fieldId, levelId) {
    return this.field(fieldId)?.levels.find((level) => level.id === levelId);
  }

  known(values) {
    return Object.fromEntries(Object.entries(values).filter(([field, level]) => this.level(field, level)));
  }

  missing(values) {
    return this.fields.filter((field) => !values[field.id]);
  }

  /** As on the server, a rule is applied only when one of its fields has changed. */
  settled(values, before) {
    const settled = { ...values };
    for (const rule of this.rules) {
      if ([rule.field, rule.on_field].every((field) => values[field] === before[field])) continue;
      if (rule.on_levels.includes(settled[rule.on_field])) settled[rule.field] = rule.level;
      else if (settled[rule.field] === rule.level && settled[rule.on_field]) delete settled[rule.field];
    }
    return settled;
  }

  /** The rule by which other values fix this field, if there is one. */
  fixing(fieldId, values) {
    return this.rules.find((rule) => rule.field === fieldId && rule.on_levels.includes(values[rule.on_field]));
  }

  /** A sentence, if the other values rule this level out. */
  objection(fieldId, levelId, values) {
    const rule = this.rules.find(
      ({ field, level, on_field, on_levels }) =>
        field === fieldId && values[on_field] && on_levels.includes(values[on_field]) !== (level === levelId),
    );
    if (!rule) return "";
    const levels = rule.on_levels.map((level) => this.level(rule.on_field, level).name).join(" or ");
    const [field, other] = [this.field(rule.field), this.field(rule.on_field)];
    return `${field.label} is ${this.level(rule.field, rule.level).name} exactly when ${other.label} is ${levels}.`;
  }
}
