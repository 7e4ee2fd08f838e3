github_id: 11
stand_ins:
  script: stand-ins/pytorch-image-models.py
  imports: stand-ins/generated.py
  outputs: [/imagenet, /root/.cache/huggingface]
  description: >-
    ImageNet is in /imagenet. The hub's cache has timm's convnext_small.in12k,
    swin_base_patch4_window7_224.ms_in22k_ft_in1k and vit_base_patch16_224.augreg2_in21k_ft_in1k.
shapes:
  validated:
    added: Validate it on ImageNet, on the CPU.
    reference: >-
      python validate.py /imagenet --device cpu --batch-size 2 --workers 1 --amp-dtype bfloat16
      --model {{ model }} {{ options }}
    expect:
      entry: validate.py
      options: "{{ dict(asked, model={'contains': model}, amp_dtype='bfloat16') }}"
      calls: {function: validate.validate}
      allow: {amp: anything, batch_size: anything, no_prefetcher: anything, prefetcher: anything, data: anything, data_dir: anything,
        split: anything, pretrained: anything, img_size: anything, input_size: anything}
  trained:
    reference: python train.py /imagenet --batch-size 2 --workers 1 --model {{ model }} {{ options }}
    expect:
      entry: train.py
      options: "{{ dict(asked, model={'contains': model}) }}"
      progress: {function: "timm.models.{{ network }}.forward", times: 3}
      allow: {"*": anything}
rows:
  - id: 201
    digest: "b1446203ab"
    shape: validated
    with:
      model: swin_base_patch4_window7_224.ms_in22k_ft_in1k
      options: --input-size 3 256 320 --model-kwargs img_size=256,320 window_size=8,10
      asked: {input_size: [3, 256, 320], model_kwargs: {window_size: [8, 10], img_size: [256, 320]}}
  - id: 202
    digest: "73a64fbf89"
    shape: validated
    reason: the published reference leaves out the padding
    with:
      model: vit_base_patch16_224
      options: --crop-pct 1.0 --img-size 255 --model-kwargs dynamic_img_pad=True dynamic_img_size=True
      asked: {img_size: 255, crop_pct: 1.0, model_kwargs: {contains: {dynamic_img_size: true, dynamic_img_pad: true}}}
  - id: 203
    digest: "03fa28b5ed"
    added: The folder is photos/, and the file should be classes.csv.
    inputs: {photos: images}
    reason: the program loads every batch through CUDA, so it needs a patch
    reference: |
      sed -i 's/use_prefetcher=True/use_prefetcher=False/' inference.py
      python inference.py photos --device cpu --results-file classes.csv \
        --topk 5 --label-type detail --model convnext_small.in12k
    expect:
      entry: inference.py
      options: {model: convnext_small.in12k, label_type: detail, topk: 5}
      calls: {function: inference.save_results}
      files: classes.csv
      allow: {batch_size: anything, include_index: anything, results_separate_col: anything, fullname: anything,
        exclude_output: anything, pretrained: anything, data: anything, data_dir: anything}
  - id: 204
    digest: "6fd62aaa3c"
    shape: trained
    with:
      model: resnet50
      network: resnet.ResNet
      options: --model-kwargs act_layer=silu output_stride=16
      asked: {model_kwargs: {output_stride: 16, act_layer: silu}}
  - id: 205
    digest: "515d9bb4b3"
    shape: trained
    with:
      model: vit_base_patch16_clip_224
      network: vision_transformer.VisionTransformer
      options: --img-size 240 --model-kwargs patch_size=12 img_size=240
      asked: {img_size: 240, model_kwargs: {img_size: 240, patch_size: 12}}
