// A new memory.

import { page } from "../controls.js";
import { newMemoryForm } from "../editor.js";

export async function remember(parameters) {
  return page("New memory", "One thing worth knowing. Tie it to code, and yaad says when that code refutes it.",
    newMemoryForm(parameters.getAll("about")));
}
