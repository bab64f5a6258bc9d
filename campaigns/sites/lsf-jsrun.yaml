# An LSF cluster that allocates whole nodes and launches with jsrun.
scheduler: lsf
queue: batch
account: my-project
time_limit: 2h
ranks_per_node: 42
modules: [gcc, spectrum-mpi]
launcher: jsrun
max_jobs: 20
