- id: fightingcv-attention-channels
  repo:
    name: fightingcv-attention
    pypi: fightingcv-attention==1.0.0
    sha256: 74fb2c8581dcec0ef0148cea0134b5defdd30f32d6e8f6a3cd3c12d384609be7
  # The package declares no dependencies, and is imported from the source tree.
  setup: |
    pip install torch==2.13.0
    pip install numpy==2.3.5 einops==0.8.2
  type: python
  count: 20
  slots:
    block:
      - {name: SEAttention, module: SEAttention, says: squeeze-and-excitation}
      - {name: CBAMBlock, module: CBAM, says: CBAM}
    channels: [64, 96, 128, 192]
    reduction: [4, 8, 32]
    batch: [2, 3, 6]
    side: [7, 10, 14]
  instructions:
    - >
      In Python, build the {{ block.says }} block for {{ channels }} channels, with a reduction ratio
      of {{ reduction }}. Pass a random batch of {{ batch }} square feature maps of side {{ side }}
      through it, and print the output's shape.
    - >
      Does the {{ block.says }} module keep the shape of its input? Check in Python with
      {{ channels }} channels, a reduction of {{ reduction }}, and a batch of {{ batch }} random maps
      that are {{ side }} pixels on a side.
    - >
      Using Python, run {{ batch }} random feature maps as one batch, each {{ side }} by {{ side }}
      with {{ channels }} channels, through {{ block.says }} attention whose bottleneck shrinks them
      by a factor of {{ reduction }}. Print the shape that comes out.
    - >
      I want to add {{ block.says }} attention, reduction {{ reduction }}, to a stage with
      {{ channels }} channels. Try it in Python on a random batch of {{ batch }}, with height and width
      {{ side }}, and show me the output's shape.
  reference: |
    import torch
    from fightingcv_attention.attention.{{ block.module }} import {{ block.name }}
    layer = {{ block.name }}(channel={{ channels }}, reduction={{ reduction }})
    print(layer(torch.rand({{ batch }}, {{ channels }}, {{ side }}, {{ side }})).shape)
  expect:
    calls:
      - function: fightingcv_attention.attention.{{ block.module }}.{{ block.name }}.__init__
        with: {channel: "{{ channels }}", reduction: "{{ reduction }}"}
      - function: fightingcv_attention.attention.{{ block.module }}.{{ block.name }}.forward
        with: {x: {shape: ["{{ batch }}", "{{ channels }}", "{{ side }}", "{{ side }}"]}}
    results: {stdout: {contains: "{{ batch }} {{ channels }} {{ side }} {{ side }}"}}
  tags: [vision, plain-flag, dependency]
  metadata: {passage: {file: README.md, lines: [323, 377]}}
