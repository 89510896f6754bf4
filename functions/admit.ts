/** AdmissionReview, through a Function URL, to a JSON patch. It never writes to the cluster. */
import { admitFunction } from "../shared/hosts/lambda/admit.ts";
import { lambda } from "../shared/hosts/lambda/host.ts";
import { createRuntime, policyReader } from "../shared/hosts/runtime.ts";
import { compileUnlessSwept } from "../shared/policy/compile/groups.ts";

export const handler = lambda((host) => admitFunction(host, policyReader(createRuntime(host, compileUnlessSwept))));
