format: railyard-lesson
version: 1
title: Thin uplinks, on a budget
summary: An example of an assignment, with a plain question, a locked run and a design task.
assignment: true
designs:
  thin: rail-optimized --server dgx-h100 --switch qm9700 --servers 16 --servers-per-leaf 8 --oversubscription 4 --spines 2
scenarios:
  exchange: all-to-all --bytes "1 GiB"
  hashed: exchange --routing ecmp
  smaller: hashed --bytes "1 MiB"
steps:
  - title: Read the picture
    design: thin
    scenario: exchange
    may-change: nothing
    text: This all-to-all takes {time}. Pause it, and look at what is full.
    question:
      ask: What holds it back?
      choices: [The servers' NICs, The uplinks of the leaves, NVLink]
      answer: 2
  - title: Route it better
    scenario: hashed
    panels: controls
    may-change: [routing, queue-pairs]
    text: Under ECMP the same run takes {time}.
    task:
      goal: Get it down to {time(exchange)}, with the same hardware.
      check: time <= time(exchange) * 1.01
      solution: run exchange
      wrong: run smaller
  - title: Spend wisely
    design: thin
    scenario: exchange
    panels: parts
    points: 3
    text: The network costs {network-cost-indicative} now.
    task:
      goal: Make the all-to-all take at most 60% of its time, with all its GPUs.
      check: time <= time(thin) * 0.6 and gpus >= gpus(thin)
      budget: 730000
      solution: spines 2:1
      wrong: spines 1:1
    watch:
      Time: "{time}"
      Network cost: "{network-cost-indicative}"
