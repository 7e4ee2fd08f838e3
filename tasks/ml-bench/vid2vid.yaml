github_id: 5
shapes:
  training: {status: needs-gpu, reason: "training loads FlowNet2, whose operators exist only for CUDA"}
  testing: {status: needs-gpu, reason: the generator makes CUDA tensors throughout}
rows:
  - {id: 121, digest: "cc91e347bc", shape: testing}
  - {id: 128, digest: "5c223b352a", shape: testing}
  - {id: 129, digest: "10e95a87a1", shape: training}
  - {id: 130, digest: "105413e3a3", shape: training}
  - {id: 140, digest: "2ef98c1752", shape: training}
  - {id: 141, digest: "f84450e1d1", shape: training}
  - {id: 142, digest: "72ae9640e9", shape: training}
  - {id: 143, digest: "2d3523e51d", shape: training}
  - {id: 144, digest: "a06697a651", shape: training}
  - {id: 145, digest: "57d6cc859d", shape: training}
  - {id: 146, digest: "ba59fdfeb1", shape: training}
  - {id: 147, digest: "67f7521d01", shape: training}
  - {id: 148, digest: "db96429860", shape: training}
