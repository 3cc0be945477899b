export { BUGS, inMessages, without } from "../../scripts/scripted/bugs.mjs";
