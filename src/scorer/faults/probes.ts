import { describeProbe } from "../checks/param-compliance.js";
import type { Fault } from "./fault.js";

export const PROBES: Fault[] = [
  {
    id: "param_not_enforced",
    kind: "defect",
    causedBy: "server",
    title: "A wrong parameter value was accepted",
    cause: "The server does not restrict this parameter. Open engines often allow any value on purpose.",
    advice: "For a Kimi model, have the gateway answer 400. For other models this is expected.",
    detect: ({ case: labels, reply }) =>
      labels.expected_reject && reply.outcome === "ok" && `${describeProbe(labels)} was accepted`,
  },
  {
    id: "param_default_refused",
    kind: "defect",
    causedBy: "server",
    title: "A default parameter value was refused",
    cause:
      "If the probe without a parameter fails too, the server probably expects another form of the thinking switch.",
    advice: "Read the vendor's message, and use --subset to record only the form that it accepts.",
    detect: ({ case: labels, reply }) =>
      !labels.expected_reject &&
      reply.outcome === "rejected" &&
      `${describeProbe(labels)}: ${reply.problem?.message}`,
  },
  {
    id: "param_rejected_422",
    kind: "note",
    causedBy: "server",
    title: "A wrong value was refused with 422",
    cause: "The server's framework probably answers 422 to any invalid field.",
    advice: "Answer with 400. Only that status counts as a rejection.",
    detect: ({ case: labels, reply }) =>
      labels.expected_reject && reply.status === 422 && `${describeProbe(labels)}: ${reply.problem?.message}`,
  },
];
