import { element } from "../dom.js";

/** A level's meaning and example. The scheme puts the phrase in question between asterisks. */
export function definition({ gloss = "", example = "" }) {
  const parts = example.split("*").map((part, index) => (index % 2 ? element("b", {}, part) : part));
  return [gloss, gloss && example ? " · " : "", element("span", { className: "level-example" }, ...parts)];
}

export const plainDefinition = (...described) =>
  described.flatMap(({ gloss, example }) => [gloss, example?.replaceAll("*", "")]).filter(Boolean).join(" – ");
