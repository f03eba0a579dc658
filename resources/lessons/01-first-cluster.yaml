format: railyard-lesson
version: 1
title: Build your first cluster
summary: Drag out servers, rails and spines, and run an all-reduce on them.
designs:
  empty: blank
  start: [empty, add 4 dgx-h100, rails, spines 1:1]
scenarios:
  ring: all-reduce --algorithm ring --bytes "1 GiB"
steps:
  - title: Start with servers
    design: empty
    panels: parts
    text: >
      A large model is trained on many GPUs at once, and they must keep swapping gradients. The network between them decides
      how much of the time they compute, and how much they wait.

      You will build such a network in three drags. Click any blue word to have it explained.
    task:
      goal: Drag DGX H100 from the left onto the canvas until you have four. Or set Servers per drop to 4, and drag once.
      check: gpu-servers >= 4
      hint: The list on the left starts with the GPU servers. Ctrl+Z undoes a mistake.
      solution: add 4 dgx-h100
      afterwards: That makes {gpus} GPUs. Each green square is one, and each tab on top is its NIC.
    watch:
      GPUs: "{gpus}"
  - title: Join them with rails
    panels: parts
    text: >
      Inside a server, the GPUs talk over NVLink. Between servers they need a network, and each GPU has a NIC of its own for it.

      The first NIC of every server goes to one switch, the second to another, and so on. Each such set is a rail, and its
      switch is a leaf.
    task:
      goal: Drag All rails onto one of the servers.
      check: rails = gpus-a-server and problems = 0
      hint: All rails is under the servers in the list. If some servers stay unwired, drop it on them too.
      solution: rails
      afterwards: Now {links} links join the servers to {leaves} leaves. Each rail keeps its colour everywhere.
    watch:
      Rails: "{rails}"
      Links: "{links}"
  - title: Add the spines
    panels: parts
    text: >
      So far no leaf can reach another, and the cluster cannot outgrow a leaf's ports. A second tier, the spines, joins the leaves.

      A leaf with as much bandwidth up as down is at 1:1, and holds nothing back.
    task:
      goal: Drag Spine layer onto a leaf, and choose 1:1.
      check: spines >= 1 and oversubscription <= 1
      hint: The leaves are the row of switches above the servers.
      solution: spines 1:1
      afterwards: Every leaf now reaches every other, and its oversubscription is {oversubscription}.
    watch:
      Down from a leaf: "{leaf-down}"
      Up from a leaf: "{leaf-up}"
  - title: Read the figures
    panels: figures
    highlight: cut
    text: >
      The figures on the right follow every edit, with no button to press. The dashed line is the narrowest way to cut the
      cluster in half, and the {bisection} that crosses it is the bisection bandwidth.

      Click How? on any figure to see it worked out for this very design.
  - title: Watch it work
    scenario: ring
    text: >
      This is an all-reduce of {option-bytes}, the exchange that ends each step of training. Every dot follows a simulated
      path, and each line takes the colour of its load.

      Notice which lines stay idle.
    watch:
      Time: "{time}"
      Bus bandwidth: "{bus-bandwidth}"
  - title: Break something
    design: start
    scenario: ring
    text: >
      The spines carry nothing, because the traffic keeps to its rails. The leaves carry all of it.
    task:
      goal: Right-click a leaf, and fail it.
      check: faults >= 1 and bus-bandwidth < bus-bandwidth(start) * 0.95
      hint: A leaf is in the middle row. Failing a spine changes nothing here, and you can try that too.
      solution: fail leaf01
      afterwards: >
        The job survives on the other rails, at {bus-bandwidth / bus-bandwidth(start) %} of its speed. That is the whole tool in
        small: draw, read, run, break. The next lessons say why clusters are built this way.
    watch:
      Bus bandwidth: "{bus-bandwidth}"
