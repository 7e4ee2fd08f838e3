# Each row asks for one layer to be used. Its sizes are open, unless the row gives an input's shape.
github_id: 9
shapes:
  used:
    expect:
      calls: {function: "model.{{ layer }}.forward"}
      allow: &open {"*": anything}
  shaped:
    with: {input: x}
    expect:
      calls: &shaped
        function: "model.{{ layer }}.forward"
        with: {"{{ input }}": {shape: "{{ size }}"}}
      allow: *open
  printed:
    with: {input: x}
    expect:
      calls: *shaped
      results: {stdout: {contains: "{{ size | join(' ') }}"}}
      allow: *open
rows:
  - {id: 241, digest: "9ebb3ddd11", shape: used, with: {layer: attention.HaloAttention.HaloAttention}}
  - {id: 242, digest: "007f55f648", shape: used, with: {layer: attention.ViP.WeightedPermuteMLP}}
  - {id: 243, digest: "91da2ea147", shape: used, with: {layer: attention.UFOAttention.UFOAttention}}
  - {id: 245, digest: "92b6a1efb1", shape: used, with: {layer: attention.MUSEAttention.MUSEAttention}}
  - {id: 246, digest: "15258c556b", shape: used, with: {layer: attention.ParNetAttention.ParNetAttention}}
  - {id: 247, digest: "dd6b9e2a50", shape: used, with: {layer: attention.TripletAttention.TripletAttention}}
  - {id: 248, digest: "9840b0ccf3", shape: used, with: {layer: attention.SelfAttention.ScaledDotProductAttention}}
  - {id: 249, digest: "fc8e325a22", shape: used, with: {layer: attention.ResidualAttention.ResidualAttention}}
  - {id: 251, digest: "bdc908fe29", shape: used, with: {layer: attention.MOATransformer.MOATransformer}}
  - {id: 252, digest: "b6cee1b805", shape: used, with: {layer: backbone.ShuffleTransformer.ShuffleTransformer}}
  - id: 253
    digest: "5af45a7648"
    shape: used
    with: {layer: backbone.resnext.ResNeXt}
    reason: the published reference builds ResNet where ResNeXt is asked for
    unchecked:
      {argument: &unasked the request doesn't name it, argument2: *unasked, argument3: *unasked, argument4: *unasked}
    reference: |
      import torch
      from model.backbone import resnext
      network = resnext.ResNeXt50()
      print(network(torch.rand(2, 3, 224, 224)).shape)
  - {id: 254, digest: "b3dd9cc19b", shape: used, with: {layer: backbone.HATNet.HATNet}}
  - {id: 255, digest: "426a305b8a", shape: used, with: {layer: backbone.CoaT.CoaT}}
  - {id: 257, digest: "a397e38a63", shape: used, with: {layer: mlp.mlp_mixer.MlpMixer}}
  - {id: 258, digest: "989c0b7288", shape: used, with: {layer: mlp.g_mlp.gMLP}}
  - id: 261
    digest: "c7a9ba873b"
    reason: the published reference gives 512 channels to a model that takes 3
    added: Give the tensor to the model with that very shape, and save the output's shape in output_shape.txt.
    reference: |
      import torch
      from model.attention import gfnet
      network = gfnet.GFNet(embed_dim=64, img_size=7, patch_size=1)
      network.patch_embed = gfnet.PatchEmbed(7, 1, in_chans=512, embed_dim=64)
      with open("output_shape.txt", "w") as file:
          print(list(network(torch.rand(50,512,7,7)).shape), file=file)
    expect:
      calls: {function: model.attention.gfnet.GFNet.forward, with: {x: {shape: [50, 512, 7, 7]}}}
      files: output_shape.txt
      # The number of classes is open, and the shape has no other part.
      results:
        output_shape.txt:
          compare: false
          checker: grep -Pzq '\b50\D{1,20}\d+(?!\D{1,3}\d)\b' "$OUTPUT" || { echo it has no shape of 50 rows; false; }
      allow: *open
  - {id: 262, digest: "6aeac13821", shape: shaped, with: {layer: attention.OutlookAttention.OutlookAttention, size: [50, 28, 28, 512]}}
  - id: 264
    digest: "d24ee4c051"
    shape: shaped
    with: {layer: attention.SimplifiedSelfAttention.SimplifiedScaledDotProductAttention, input: queries, size: [50, 49, 512]}
  - {id: 265, digest: "5dda638c35", shape: shaped, with: {layer: attention.ShuffleAttention.ShuffleAttention, size: [50, 512, 7, 7]}}
  - {id: 266, digest: "e256cff2f6", shape: printed, with: {layer: attention.AFT.AFT_FULL, input: input, size: [50, 64, 512]}}
  - {id: 267, digest: "131d9f72b6", shape: shaped, with: {layer: attention.S2Attention.S2Attention, size: [50, 512, 7, 7]}}
  - id: 268
    digest: "2a1ab2e22f"
    shape: printed
    with: {layer: attention.ExternalAttention.ExternalAttention, input: queries, size: [50, 49, 512]}
  - {id: 269, digest: "65b5c8806e", shape: printed, with: {layer: attention.CrissCrossAttention.CrissCrossAttention, size: [50, 512, 7, 7]}}
  - id: 270
    digest: "aeea6360f5"
    reason: either form of the layer passes, with the channels first or as given
    unchecked: {argument2: &either either form is right, argument3: *either}
    expect:
      any_of:
        - calls:
            function: model.attention.PolarizedSelfAttention.SequentialPolarizedSelfAttention.forward
            with: &turned {x: {one_of: [{shape: [50, 512, 28, 28]}, {shape: [50, 28, 28, 512]}]}}
          results: &sizes {stdout: {contains: ["50", "28 28", "512"]}}
          allow: {"*": anything, x: anything}
        - calls: {function: model.attention.PolarizedSelfAttention.ParallelPolarizedSelfAttention.forward, with: *turned}
          results: *sizes
          allow: {"*": anything, x: anything}
