    # Each run works in a folder of its own. It gets the files that it looks for from this one.
    # inputs: [mesh/, "*.cfg"]      # copied at the launch, so that you can go on editing
    # timeout: 5m                   # for one run
    # noise: [0, 200us]             # delays sends, to bring out races that a quiet machine hides
    # outputs: [result.dat]         # does the answer vary too?
    # metrics: {energy: 'Energy = (\S+)'}
    # expect: deterministic         # exit with 3 if the runs differ

# Build the program with -g to get source lines. Then: reprise run THIS_FILE
