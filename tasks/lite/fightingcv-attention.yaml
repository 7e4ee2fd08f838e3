- id: fightingcv-attention-cbam
  repo: &repo
    name: fightingcv-attention
    pypi: fightingcv-attention==1.0.0
    sha256: 74fb2c8581dcec0ef0148cea0134b5defdd30f32d6e8f6a3cd3c12d384609be7
  instruction: >
    I'm thinking of adding CBAM after a stage with 96 channels. In Python, build the block with a
    reduction ratio of 8 and a spatial kernel of size 5, pass a random batch of 4 feature maps of
    14 by 14 through it, and print the output's shape.
  type: python
  arguments: {channel: 96, reduction: 8, kernel size: 5, input shape: [4, 96, 14, 14]}
  # The package declares no dependencies, and is imported from the source tree.
  setup: &setup |
    pip install torch==2.13.0
    pip install numpy==2.3.5 einops==0.8.2
  reference: |
    import torch
    from fightingcv_attention.attention.CBAM import CBAMBlock
    block = CBAMBlock(channel=96, reduction=8, kernel_size=5)
    print(block(torch.rand(4, 96, 14, 14)).shape)
  expect:
    calls:
      - function: fightingcv_attention.attention.CBAM.CBAMBlock.__init__
        with: {channel: 96, reduction: 8, kernel_size: 5}
      - function: fightingcv_attention.attention.CBAM.CBAMBlock.forward
        with: {x: {shape: [4, 96, 14, 14]}}
    results: {stdout: {contains: 4 96 14 14}}
  tags: [vision, plain-flag, dependency]
  metadata: {passage: {file: README.md, lines: [366, 377]}}

- id: fightingcv-attention-acmix
  repo: *repo
  instruction: >
    In Python, try ACmix as a downsampling layer: 32 channels in and 64 out, with a stride of 2,
    8 heads and an attention window of 5. Pass a random batch of 3 feature maps of 16 by 16
    through it, and print the output's shape.
  type: python
  arguments: {in planes: 32, out planes: 64, stride: 2, head: 8, kernel att: 5, input shape: [3, 32, 16, 16]}
  setup: *setup
  reference: |
    import torch
    from fightingcv_attention.attention.ACmixAttention import ACmix
    layer = ACmix(in_planes=32, out_planes=64, stride=2, head=8, kernel_att=5)
    print(layer(torch.rand(3, 32, 16, 16)).shape)
  expect:
    calls:
      - function: fightingcv_attention.attention.ACmixAttention.ACmix.__init__
        with: {in_planes: 32, out_planes: 64, stride: 2, head: 8, kernel_att: 5}
      - function: fightingcv_attention.attention.ACmixAttention.ACmix.forward
        with: {x: {shape: [3, 32, 16, 16]}}
    results: {stdout: {contains: 3 64 8 8}}
  tags: [vision, stale-readme, flag-in-source, dependency]
  metadata: {passage: {file: README.md, lines: [1062, 1074]}}

- id: fightingcv-attention-halo
  repo: *repo
  instruction: >
    In Python, build HaloNet's attention layer for 48 channels, with blocks of size 4, a halo of 2,
    and 3 heads of 16 dimensions each. Pass a random batch of 5 feature maps of 12 by 12 through
    it, and save the output tensor as halo.pt.
  type: python
  arguments:
    dim: 48
    block size: 4
    halo size: 2
    heads: 3
    dim head: 16
    input shape: [5, 48, 12, 12]
    output: halo.pt
  setup: *setup
  reference: |
    import torch
    from fightingcv_attention.attention.HaloAttention import HaloAttention
    layer = HaloAttention(dim=48, block_size=4, halo_size=2, heads=3, dim_head=16)
    torch.save(layer(torch.rand(5, 48, 12, 12)), "halo.pt")
  expect:
    calls:
      - function: fightingcv_attention.attention.HaloAttention.HaloAttention.__init__
        with: {dim: 48, block_size: 4, halo_size: 2, heads: 3, dim_head: 16}
      - function: fightingcv_attention.attention.HaloAttention.HaloAttention.forward
        with: {x: {shape: [5, 48, 12, 12]}}
    files: [halo.pt]
  tags: [vision, dependency, flag-in-source]
  metadata: {passage: {file: README.md, lines: [737, 751]}}
