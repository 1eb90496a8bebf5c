// A real one-node Slurm on loopback, with all its files in one folder. It needs root, and a network
// namespace of its own, in which its fixed ports can meet no other program's.

import { execFileSync, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";

import { until } from "../../window/driver.mjs";

export const ask = (program, ...args) => execFileSync(program, args, { encoding: "utf8", stdio: "pipe" }).trim();

/** Gives a function that stops it. */
export async function startSlurm(folder) {
  const at = (name) => join(folder, name);
  for (const name of ["state", "spool"]) mkdirSync(at(name), { recursive: true });
  ask("ip", "link", "set", "lo", "up");
  // With 127.0.0.1 alone, the resolver believes that there is no IPv4.
  ask("ip", "address", "add", "127.0.0.2/8", "dev", "lo");
  writeFileSync(at("munge.key"), randomBytes(128), { mode: 0o600 });
  writeFileSync(at("cgroup.conf"), "CgroupPlugin=cgroup/v1\n");
  const node = hostname().split(".")[0];
  const settings = `ClusterName=whyso
    SlurmctldHost=${node}(127.0.0.1)
    SlurmUser=root
    AuthInfo=socket=${at("munge.socket")},cred_expire=5
    StateSaveLocation=${at("state")}
    SlurmdSpoolDir=${at("spool")}
    SlurmctldPidFile=${at("slurmctld.pid")}
    SlurmdPidFile=${at("slurmd.pid")}
    SlurmctldLogFile=${at("slurmctld.log")}
    SlurmdLogFile=${at("slurmd.log")}
    ProctrackType=proctrack/linuxproc
    TaskPlugin=task/none
    MpiDefault=none
    MailProg=/bin/true
    KillWait=1
    SelectType=select/cons_tres
    SelectTypeParameters=CR_CPU
    SchedulerParameters=sched_interval=1,batch_sched_delay=0
    SlurmdParameters=config_overrides
    NodeName=${node} NodeAddr=127.0.0.1 CPUs=4
    PartitionName=main Nodes=ALL Default=YES State=UP\n`;
  writeFileSync(at("slurm.conf"), settings.replaceAll(/^ +/gm, ""));
  process.env.SLURM_CONF = at("slurm.conf");

  const daemons = [];
  const start = (program, ...args) => daemons.push(spawn(program, args, { stdio: "ignore" }));
  process.on("exit", () => daemons.forEach((daemon) => daemon.kill()));
  const files = ["key-file=munge.key", "socket=munge.socket", "pid-file=munge.pid", "seed-file=munge.seed"];
  start("munged", "--foreground", "--force", ...files.map((file) => `--${file.replace("=", `=${folder}/`)}`));
  await until("munge", async () => ask("munge", "--no-input", `--socket=${at("munge.socket")}`));
  start("slurmctld", "-D");
  start("slurmd", "-D");
  await until("Slurm's node", async () => ask("sinfo", "--noheader", "--format=%T") === "idle");

  return async () => {
    ask("scancel", "--me", "--signal=KILL", "--full", "--quiet");
    for (const daemon of daemons.reverse()) if (daemon.kill()) await once(daemon, "exit");
  };
}
