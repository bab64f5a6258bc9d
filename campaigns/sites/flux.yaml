# A Flux cluster, on which each job has whole nodes and fills them with runs side by side.
scheduler: flux
queue: pbatch
account: my-bank
time_limit: 1h
ranks_per_node: 96
exclusive: true
parallel: auto
launcher: flux run
max_jobs: 20
