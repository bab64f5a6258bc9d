# HPC Challenge. Its random-access kernel takes messages from any sender, so its runs differ.
# On Debian: apt install hpcc
name: hpcc
runs: 3
experiments:
  - name: hpcc
    processes: 4
    inputs: [/usr/share/doc/hpcc/examples/_hpccinf.txt]
    script: |
      sed "s/^1000 /$size /" _hpccinf.txt >hpccinf.txt
      $REPRISE_LAUNCH hpcc
      cat hpccoutf.txt
    parameters: {size: 300}
    timeout: 10m
    success: '^Success=1'
    metrics:
      hpl_tflops: '^HPL_Tflops=(\S+)'
      random_access_errors: '^MPIRandomAccess_Errors=(\S+)'
