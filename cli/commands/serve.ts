/** `drover serve`: the functions on one port, for anywhere that is not Lambda. */
import { type Command, InvalidArgumentError, Option } from "commander";
import { DroverError } from "../../shared/base/errors.ts";
import { type ClusterFlags, examples, parseDuration, settingsFor, withPolicy } from "../options.ts";

interface ServeFlags {
  host: string;
  port: number;
  tlsCert?: string;
  tlsKey?: string;
  tlsSelfSigned?: string;
  tlsLifetime: number;
  openAdmit?: boolean;
  sweepInterval?: number;
}

export function serveCommand(program: Command): void {
  const command = withPolicy(
    program.command("serve").description("Serve the webhook and the event hook, and sweep on a timer"),
  )
    .option("--host <address>", "address to listen on", "127.0.0.1")
    .option("--port <port>", "port to listen on; 0 for any", parsePort, 8443)
    .option("--tls-cert <path>", "PEM certificate, reloaded when it changes")
    .option("--tls-key <path>", "its private key")
    .option(
      "--tls-self-signed <host>",
      "make and renew a certificate for this name, and keep it in the webhook's caBundle",
    )
    .addOption(
      new Option("--tls-lifetime <duration>", "how long each of those lasts")
        .argParser(parseDuration)
        .default(30 * 86_400_000, "30d"),
    )
    .option("--open-admit", "answer /admit without a token, as behind a Service inside the cluster")
    .option(
      "--sweep-interval <duration>",
      "sweep this often, watch for changes in between, and keep virtual Nodes Ready (default: never)",
      parseDuration,
    )
    .addHelpText(
      "after",
      examples(
        "DROVER_ADMIT_TOKEN=... drover serve --host 0.0.0.0 --tls-cert tls.crt --tls-key tls.key --sweep-interval 1m",
      ),
    );
  command.action(
    async ({ host, port, tlsCert, tlsKey, tlsSelfSigned, tlsLifetime, openAdmit, sweepInterval }: ServeFlags) => {
      if (tlsCert && tlsSelfSigned)
        throw new DroverError("--tls-cert and --tls-self-signed are two ways to one end; pass one");
      if (tlsLifetime < 15_000)
        throw new DroverError("--tls-lifetime must be at least 15s, to leave time for a renewal");
      if (!tlsCert !== !tlsKey) throw new DroverError("--tls-cert and --tls-key go together; pass both, or neither");
      const { kubeconfig, context } = command.optsWithGlobals<ClusterFlags>();
      // Loaded only here, so that no other command pays for the Prometheus client's start.
      const { serve } = await import("../../shared/hosts/server/host.ts");
      await serve(settingsFor(command), {
        host,
        port,
        tls: tlsCert && tlsKey ? { cert: tlsCert, key: tlsKey } : undefined,
        selfSigned: tlsSelfSigned ? { host: tlsSelfSigned, lifeMs: tlsLifetime } : undefined,
        openAdmit,
        sweepIntervalMs: sweepInterval,
        clusterIsNamed: !!(kubeconfig || context),
      });
    },
  );
}

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError("Write a number from 0 to 65535.");
  return Number(text);
}
