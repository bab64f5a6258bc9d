# ANACIN-X's AMG2013 sample: 16 processes, 100 runs, with published medians
# With 15 receives in each step, the order is close to random on any machine, so sizes carry over.
name: anacin-amg2013
citation: >-
  D. Chapp, N. Tan, S. Bhowmick and M. Taufer, "Identifying Degrees and Sources of Non-Determinism in
  MPI Applications via Graph Kernels", IEEE TPDS, 2021.
  The medians and correlations are computed from the distances that the Global Computing Lab published
  with ANACIN-X (github.com/TauferLab/ANACIN-X).
runs: 100
experiments:
  - pattern: amg2013
    processes: 16
    nodes: 1
    iterations: 10
    message_size: 1
    nondeterminism: {from: 0, to: 1, step: 0.1}
    published_medians: [0, 0, 128.491, 158.506, 200.766, 222.081, 247.913, 258.554, 274.235, 281.283, 290.250]
    claims:
      - zero_at: [0, 0.1]
      - trend: rising
      - {pearson: 0.93, within: 0.1}
      - {spearman: 0.9905, within: 0.05}
      - {median: 290.25, at: 1, within: 15%}
analysis:
  kernels: [wl-logical_time-5]
