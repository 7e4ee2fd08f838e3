# The repositories of ML-Bench (Tang et al., arXiv 2311.09835). The rows themselves are downloaded.
#
# The numbered repositories have the commits that the paper's authors pinned. The other four are only
# in the training splits, with no pin, and have their last commit before the paper (2023-11-16).
#
# `packages` is what the oracle installs; an agent starts with none of it. Without a GPU,
# torch is 1.12.1, the last release that comes without gigabytes of separate CUDA packages.
data_set: super-dainiu/ml-bench
splits: [quarter, full, id_train, ood_train]
# The old releases of torch have no code for cards made since 2018. These are the last for each Python.
with_gpu:
  "3.8": {torch: 2.4.1, torchvision: 0.19.1}
  "3.9": {torch: 2.8.0, torchvision: 0.23.0}
repositories:
  - github_id: 1
    git: https://github.com/dmlc/dgl
    commit: 8c3fc0d37439887215ea4626ac258b81d167ebfd
    modules: [dgl]
    gpu: optional
    python: "3.9"
    packages: [torch==1.12.1, torchvision==0.13.1, dgl==1.1.2, numpy==1.23.5, scipy==1.10.1, networkx==2.8.8,
      gensim==4.3.2, matplotlib==3.7.5, ogb==1.3.6, ordered-set==4.1.0, pandas==1.5.3, scikit-learn==1.2.2,
      setuptools==69.5.1, six==1.16.0, tqdm==4.66.5]

  - github_id: 2
    git: https://github.com/google-research/bert
    commit: eedf5716ce1268e56f0a50264a88cafad334ac61
    modules: [modeling, optimization, tokenization, run_classifier]
    gpu: optional
    python: "3.7"
    packages: [tensorflow==1.15.5, numpy==1.18.5, protobuf==3.20.3]

  # Its BLIP models refuse transformers 4.27 and later, though its requirements ask for 4.28.
  - github_id: 3
    git: https://github.com/salesforce/LAVIS
    commit: 7f00a0891b2890843f61c002a8e9532a40343648
    modules: [lavis]
    released: salesforce-lavis
    gpu: optional
    python: "3.9"
    system: [libmagic1]
    packages: [torch==1.12.1, torchvision==0.13.1, numpy==1.23.5, transformers==4.26.1,
      huggingface-hub==0.16.4, diffusers==0.16.0, timm==0.4.12, contexttimer==0.3.3, decord==0.6.0,
      einops==0.6.1, fairscale==0.4.4, ftfy==6.1.1, iopath==0.1.10, ipython==8.12.3, matplotlib==3.7.5,
      omegaconf==2.3.0, opencv-python-headless==4.5.5.64, pandas==1.5.3, pycocoevalcap==1.2,
      pycocotools==2.0.7, python-magic==0.4.27, scikit-image==0.21.0, sentencepiece==0.1.99,
      spacy==3.5.4, webdataset==0.2.48]

  - github_id: 4
    git: https://github.com/deep-floyd/IF
    commit: ffc8163891682beaca0c5eb6b9077860a3bc6509
    modules: [deepfloyd_if]
    released: deepfloyd-if
    gpu: required
    python: "3.9"
    packages: [torch==1.13.1, torchvision==0.14.1, numpy==1.23.5, transformers==4.25.1,
      huggingface-hub==0.16.4, diffusers==0.16.1, accelerate==0.15.0, beautifulsoup4==4.11.2,
      clip-anytorch==2.5.2, ftfy==6.1.1, matplotlib==3.7.5, omegaconf==2.3.0, protobuf==3.20.3,
      sentencepiece==0.1.99, setuptools==69.5.1]

  # Training also compiles FlowNet2's CUDA operators, which needs an image with nvcc.
  - github_id: 5
    git: https://github.com/NVIDIA/vid2vid
    commit: 2e6d13755fc2e33200e7d4c0c44f2692d6ab0898
    modules: [data, models, options, util]
    gpu: required
    python: "3.9"
    packages: [torch==1.12.1, torchvision==0.13.1, numpy==1.19.5, scipy==1.7.3, colorama==0.4.6,
      dominate==2.8.0, opencv-python-headless==4.5.5.64, pillow==9.5.0, pytz==2023.3,
      requests==2.31.0, scikit-image==0.19.3, setproctitle==1.3.3]

  - github_id: 6
    git: https://github.com/facebookresearch/esm
    commit: 2b369911bb5b4b0dda914521b9475cad1656b2ac
    modules: [esm]
    released: fair-esm
    gpu: optional
    python: "3.9"
    system: [g++]
    packages: [torch==1.12.1, numpy==1.23.5, scipy==1.10.1, biopython==1.81, biotite==0.38.0,
      matplotlib==3.7.5, pandas==1.5.3, setuptools==69.5.1, torch-geometric==2.3.1]
    # Its own build imports torch.
    built_after: [torch-scatter==2.1.1]
    editable: [.]

  - github_id: 7
    git: https://github.com/mlfoundations/open_clip
    commit: 91923dfc376afb9d44577a0c9bd0930389349438
    modules: [open_clip, training]
    released: open-clip-torch
    gpu: optional
    python: "3.9"
    packages: [torch==1.12.1, torchvision==0.13.1, numpy==1.23.5, timm==0.9.8,
      huggingface-hub==0.25.2, ftfy==6.1.1, matplotlib==3.7.5, protobuf==3.20.3, regex==2023.10.3,
      scikit-image==0.21.0, sentencepiece==0.1.99, setuptools==69.5.1, transformers==4.32.1]
    editable: [.]

  - github_id: 8
    git: https://github.com/thuml/Time-Series-Library
    commit: 51e80b6f76b7823fea2512d6d170b1b83b149d2d
    modules: [data_provider, exp, layers, models]
    gpu: optional
    python: "3.9"
    packages: [torch==1.12.1, numpy==1.23.5, scipy==1.10.1, einops==0.6.1, local-attention==1.8.6,
      axial-positional-embedding==0.2.1, product-key-memory==0.1.10, matplotlib==3.7.0,
      pandas==1.5.3, patool==1.12, reformer-pytorch==1.4.4, scikit-learn==1.2.2, sktime==0.16.1,
      sympy==1.11.1, tqdm==4.64.1]

  - github_id: 9
    git: https://github.com/xmu-xiaoma666/External-Attention-pytorch
    commit: 90e774ed4a2a734fe91dde6a4a737de0f0c54122
    modules: [model, fightingcv_attention]
    released: fightingcv-attention
    gpu: none
    python: "3.9"
    # The last is its own release, under the name that its README and its rows' prefix_code give.
    packages: [torch==1.12.1, torchvision==0.13.1, numpy==1.23.5, einops==0.6.1, timm==0.6.13,
      fightingcv-attention==1.0.0]

  - github_id: 10
    git: https://github.com/eriklindernoren/PyTorch-GAN
    commit: 36d3c77e5ff20ebe0aeefd322326a134a279b93e
    modules: [implementations]
    gpu: optional
    python: "3.9"
    packages: [torch==1.12.1, torchvision==0.13.1, numpy==1.23.5, scipy==1.10.1, matplotlib==3.7.5,
      pillow==9.5.0, scikit-image==0.21.0]

  - github_id: 11
    git: https://github.com/huggingface/pytorch-image-models
    commit: c82598fc5eb8dd696bf55db112b7c3fda24f69b8
    modules: [timm]
    released: timm
    gpu: optional
    python: "3.9"
    packages: [torch==1.12.1, torchvision==0.13.1, numpy==1.23.5, huggingface-hub==0.25.2,
      pandas==1.5.3, pyyaml==6.0.1, safetensors==0.4.0]

  - github_id: 13
    git: https://github.com/vinits5/learning3d
    commit: becc4a0017488390d3f04e4bc2ce9efb368115c5
    modules: [learning3d]
    gpu: optional
    python: "3.9"
    system: [libgl1, libgomp1, libx11-6]
    packages: [torch==1.12.1, torchvision==0.13.1, numpy==1.24.3, scipy==1.10.1, h5py==3.8.0,
      ninja==1.11.1, open3d==0.17.0, scikit-learn==1.2.2, tensorboardX==2.6, tqdm==4.65.0,
      transforms3d==0.4.1]

  # Each of its projects has requirements of its own. These are the ones that they share.
  - github_id: 14
    git: https://github.com/microsoft/muzic
    commit: 9d52ff30b209a19fe51606242797c51a1bf7d7c1
    modules: [clamp, deeprapper, emogen, getmusic, meloform, musecoco, museformer, musicbert]
    gpu: required
    python: "3.8"
    packages: [torch==1.7.1, numpy==1.19.5, scipy==1.5.4, fairseq==0.10.2, transformers==3.5.1,
      jieba==0.42.1, matplotlib==3.5.3, miditoolkit==0.1.14, nltk==3.8.1, pretty-midi==0.2.10,
      protobuf==3.20.3, pypinyin==0.39.1, scikit-learn==0.24.2, tensorboard==2.4.0, unidecode==1.3.7]
    commands: [fairseq-generate, fairseq-interactive, fairseq-preprocess, fairseq-train]

  - github_id: 15
    git: https://github.com/IDEA-Research/Grounded-Segment-Anything
    commit: d1c510118c0fdffb87bab3cd3dfe3e6b02a36f8b
    modules: [GroundingDINO, groundingdino, segment_anything]
    gpu: optional
    python: "3.9"
    system: [libgl1, libglib2.0-0]
    packages: [torch==1.12.1, torchvision==0.13.1, numpy==1.23.5, transformers==4.30.2,
      huggingface-hub==0.16.4, diffusers==0.18.2, timm==0.6.13, addict==2.4.0, fairscale==0.4.13,
      matplotlib==3.7.5, nltk==3.8.1, opencv-python==4.7.0.72, pycocotools==2.0.7,
      setuptools==69.5.1, supervision==0.14.0, termcolor==2.3.0, yapf==0.40.1]
    editable: [segment_anything, GroundingDINO]

  - git: https://github.com/Stability-AI/stablediffusion
    commit: cf1d67a6fd5ea1aa600c4df58e5b47da45f6bdbf
    modules: [ldm]
    gpu: required
    python: "3.9"
    system: [libgl1, libglib2.0-0]
    packages: [torch==1.13.1, torchvision==0.14.1, numpy==1.23.5, transformers==4.19.2,
      huggingface-hub==0.16.4, einops==0.3.0, invisible-watermark==0.2.0, kornia==0.6.0,
      omegaconf==2.1.1, open-clip-torch==2.7.0, opencv-python==4.7.0.72, pytorch-lightning==1.4.2,
      setuptools==69.5.1, torchmetrics==0.6.0]
    editable: [.]

  - git: https://github.com/black0017/MedicalZooPytorch
    commit: 8f40dab689841d7ff0e36aa5e583a1a1509fac3d
    modules: [lib]
    gpu: optional
    python: "3.8"
    packages: [torch==1.12.1, numpy==1.19.5, scipy==1.5.4, matplotlib==3.5.3, nibabel==3.2.2,
      pandas==1.3.5, protobuf==3.20.3, tensorboard==2.10.1, torchsummary==1.5.1, torchsummaryX==1.3.0]

  - git: https://github.com/brightmart/text_classification
    commit: 091ff9910839ba5053302383af99762c0c91a992
    modules: [a00_Bert, a01_FastText, a02_TextCNN, a03_TextRNN, a04_TextRCNN, aa1_data_util]
    gpu: optional
    python: "3.7"
    packages: [tensorflow==1.15.5, numpy==1.18.5, protobuf==3.20.3, h5py==2.10.0, tflearn==0.3.2]

  - git: https://github.com/tensorflow/tensor2tensor
    commit: bafdc1b67730430d38d6ab802cbd51f9d053ba2e
    modules: [tensor2tensor]
    gpu: optional
    python: "3.7"
    packages: [tensorflow==1.15.5, numpy==1.18.5, protobuf==3.20.3, gym==0.14.0,
      mesh-tensorflow==0.1.21, pypng==0.0.21, sympy==1.10.1, tensorflow-datasets==3.2.1,
      tensorflow-gan==2.0.0, tensorflow-probability==0.7.0, tf-slim==1.1.0]
    editable: [.]
