# A Slurm cluster. Copy this to ~/.config/reprise/site.yaml, then try it with: reprise doctor
scheduler: slurm
queue: compute
account: my-project
time_limit: 1h
ranks_per_node: 64            # gives the nodes of experiments that name none
modules: [gcc, openmpi]
launcher: srun --mpi=pmix     # for MPICH: srun --mpi=pmi2
directives: [--qos=normal]
trace_dir: ${env.TMPDIR}      # ranks write here, and move their traces when they end
max_jobs: 50
analysis:
  queue: serial
  time_limit: 30m
  memory: 8GiB
  cpus: 8
  modules: [openjdk/17]
