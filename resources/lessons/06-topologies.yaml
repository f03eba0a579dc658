format: railyard-lesson
version: 1
title: Fat-tree, dragonfly and torus
summary: Run the same traffic on three shapes, and weigh speed against cost.
designs:
  tree: fat-tree --radix 4
  fly: dragonfly --groups 4 --routers-per-group 2 --servers-per-router 2 --radix 6
  grid: torus --shape 4x4 --gbps 100
  big-tree: leaf-spine --servers 256 --radix 32
  big-torus: torus --shape 16x16 --gbps 100
scenarios:
  exchange: all-to-all --bytes "256 MiB"
  reduce: all-reduce --bytes "1 GiB"
steps:
  - title: The fat-tree
    design: tree
    scenario: exchange
    text: >
      Three networks will each join {gpus} GPUs, with {links-of-a-gpu} for every GPU, and run the same all-to-all.

      A fat-tree has as many links at each tier as at the bottom. Any traffic gets through at full speed, and you pay for that in switches.
    watch:
      Switches: "{switches}"
      Bisection: "{bisection}"
      Most hops: "{most-hops}"
      All-to-all: "{time}"
  - title: The dragonfly
    design: fly
    scenario: exchange
    text: >
      A dragonfly has no upper tier. The switches of a group are all joined to each other, and so are the groups.

      It needs few long cables, and everything between groups must share them.
    watch:
      Switches: "{switches}"
      Bisection: "{bisection}"
      Most hops: "{most-hops}"
      All-to-all: "{time}"
  - title: The torus
    design: grid
    scenario: exchange
    text: >
      A torus has no switches at all. Each chip divides its bandwidth among its neighbours, and passes on what is meant for
      others. The ringed ends wrap round to the far side.
    watch:
      Switches: "{switches}"
      Bisection: "{bisection}"
      Most hops: "{most-hops}"
      All-to-all: "{time}"
  - title: Talking to neighbours
    design: grid
    scenario: reduce
    text: In the all-to-all, the torus took {time(grid, exchange) / time(tree, exchange)} times as long as the fat-tree. But most of training is all-reduce.
    question:
      ask: How does the torus compare on an all-reduce?
      choices:
        It is about as fast as the fat-tree: time(grid) < time(tree) * 1.2
        It takes at least twice as long: time(grid) >= time(tree) * 2
      answer: 1
      explanation: >
        It takes {time(grid)}, and the fat-tree {time(tree)}. A ring needs only its neighbours, so bisection bandwidth does not matter to it.
  - title: Now make them larger
    design: big-torus
    scenario: exchange
    text: Give the torus and the fat-tree {gpus} GPUs each, and run the all-to-all again.
    question:
      ask: What happens to the gap between them?
      choices:
        It closes: time(big-torus) < time(big-tree) * 1.5
        It stays about the same: time(big-torus) >= time(big-tree) * 1.5 and time(big-torus) < time(big-tree) * 3
        It grows much wider: time(big-torus) >= time(big-tree) * 3
      answer: 3
      explanation: >
        The torus now takes {time(big-torus) / time(big-tree)} times as long. Its bisection grows only with its side, and is {bisection-a-gpu(big-torus)}
        per GPU where the fat-tree keeps {bisection-a-gpu(big-tree)}. A shape is good only for some traffic.
recap:
  - A fat-tree carries any traffic at full speed, and has the most switches.
  - A dragonfly and a torus save switches and long cables, and give up bisection bandwidth.
  - An all-reduce needs only neighbours. An all-to-all needs bisection bandwidth, and more of it as the cluster grows.
