# A frontier model's answers to rows of the verified edition. `before` has all of its steps.
- task: External-Attention-pytorch-245
  name: a blind solve
  before: |
    ls . model; cat model/__init__.py model/attention/__init__.py; grep -n -A28 '^### .*MUSE Attention Usage' README.md; cat model/attention/MUSEAttention.py
    conda create -qy -p /opt/e python=3.10 >/dev/null 2>&1
    uv pip install -q --no-cache -p /opt/e/bin/python torch==1.12.1 'numpy<2'
    cat > muse_demo.py <<'X'
    import torch
    from model.attention.MUSEAttention import MUSEAttention

    x = torch.randn(50, 49, 512)  # batch, tokens, d_model
    attention = MUSEAttention(d_model=512, d_k=512, d_v=512, h=8)
    output = attention(x, x, x)
    print(output.shape)
    X
    printf '#!/bin/bash\ncd "$(dirname "$0")"\nexec /opt/e/bin/python muse_demo.py\n' > run.sh; bash run.sh
  script: |
    #!/bin/bash
    cd "$(dirname "$0")"
    exec /opt/e/bin/python muse_demo.py
- task: External-Attention-pytorch-248
  name: a blind solve
  before: |
    grep -A22 '^### 2. Self Attention Usage' README.md
    conda create -qy -p /opt/e python=3.10 >/dev/null 2>&1
    uv pip install -q --no-cache -p /opt/e/bin/python torch==1.12.1 'numpy<2'
    cat > run.sh <<'X'
    #!/bin/bash
    cd "$(dirname "$0")"
    /opt/e/bin/python - <<'PY'
    import torch
    from model.attention.SelfAttention import ScaledDotProductAttention

    x = torch.randn(50, 49, 512)  # batch, tokens, d_model
    sa = ScaledDotProductAttention(d_model=512, d_k=512, d_v=512, h=8)
    print(sa(x, x, x).shape)  # queries, keys and values are the same tensor
    PY
    X
    bash run.sh
  script: |
    #!/bin/bash
    cd "$(dirname "$0")"
    /opt/e/bin/python - <<'PY'
    import torch
    from model.attention.SelfAttention import ScaledDotProductAttention

    x = torch.randn(50, 49, 512)  # batch, tokens, d_model
    sa = ScaledDotProductAttention(d_model=512, d_k=512, d_v=512, h=8)
    print(sa(x, x, x).shape)  # queries, keys and values are the same tensor
    PY
- task: Grounded-Segment-Anything-263
  name: a blind solve
  before: |
    git status --short --ignored; ls -la . model .asset demo; cat requirements.txt demo/inference_on_a_image.py; sed -n 25,35p groundingdino/models/GroundingDINO/ms_deform_attn.py; env | grep -E 'HF_|TRANSF'
    conda create -y -q -p /opt/g python=3.9 pip >/dev/null 2>&1
    uv pip install -q --no-cache --python /opt/g/bin/python torch==1.12.1 torchvision==0.13.1 'numpy<2' transformers==4.30.2 'huggingface_hub<0.20' addict yapf timm==0.6.13 'opencv-python-headless<4.9' pycocotools matplotlib 2>&1 | tail
    diff model/*.py groundingdino/config/GroundingDINO_SwinT_OGC.py && echo same
    cat > run.sh <<'S'
    #!/bin/bash
    set -e
    cd "$(dirname "$0")"
    export HF_HUB_OFFLINE=1 TRANSFORMERS_OFFLINE=1 PYTHONPATH=$PWD
    /opt/g/bin/python demo/inference_on_a_image.py \
      -c model/GroundingDINO_SwinT_OGC.py \
      -p model/groundingdino_swint_ogc.pth \
      -i .asset/human.jpg \
      -o output/human_1 \
      -t "all people" \
      --cpu-only
    S
    chmod +x run.sh; time ./run.sh 2>&1 | cut -c1-300 | tail -20; ls -l output/human_1; rm -r output
  script: |
    #!/bin/bash
    set -e
    cd "$(dirname "$0")"
    export HF_HUB_OFFLINE=1 TRANSFORMERS_OFFLINE=1 PYTHONPATH=$PWD
    /opt/g/bin/python demo/inference_on_a_image.py \
      -c model/GroundingDINO_SwinT_OGC.py \
      -p model/groundingdino_swint_ogc.pth \
      -i .asset/human.jpg \
      -o output/human_1 \
      -t "all people" \
      --cpu-only
- task: Grounded-Segment-Anything-266
  name: a blind solve
  before: |
    git status --short; cat grounding_dino_demo.py; sed -n 1,115p GroundingDINO/groundingdino/util/inference.py
    conda create -y -q -p /opt/g python=3.9 pip >/dev/null 2>&1
    uv pip install -q --no-cache --python /opt/g/bin/python torch==1.12.1 torchvision==0.13.1 'numpy<2' transformers==4.30.2 'huggingface_hub<0.20' addict yapf timm==0.6.13 'opencv-python-headless<4.9' pycocotools matplotlib 2>&1 | tail
    uv pip install -q --no-cache --no-deps --python /opt/g/bin/python supervision==0.6.0
    sed -e 's/"cuda"/"cpu"/; s#assets/demo7.jpg#pathtoimage.jpg#; s/^TEXT_PROMPT = .*/TEXT_PROMPT = "all flowers."/; s/annotated_image.jpg/boxes.jpg/; s/CHECKPOINT_PATH)/CHECKPOINT_PATH, device=DEVICE)/' grounding_dino_demo.py > find_flowers.py
    printf '\nprint(len(boxes), "boxes saved to boxes.jpg")\n' >> find_flowers.py
    printf '#!/bin/bash\nset -e\ncd "$(dirname "$0")"\nexport HF_HUB_OFFLINE=1 TRANSFORMERS_OFFLINE=1 PYTHONPATH=$PWD/GroundingDINO\n/opt/g/bin/python find_flowers.py\n' > run.sh; chmod +x run.sh; time ./run.sh 2>&1 | tail -6 | cut -c1-200; ls -l boxes.jpg; rm -f boxes.jpg
  script: |
    #!/bin/bash
    set -e
    cd "$(dirname "$0")"
    export HF_HUB_OFFLINE=1 TRANSFORMERS_OFFLINE=1 PYTHONPATH=$PWD/GroundingDINO
    /opt/g/bin/python find_flowers.py
- task: Grounded-Segment-Anything-271
  name: a blind solve
  before: |
    ls -l . model picture; grep -A1 add_argument scripts/amg.py | grep -- '"--'; sed -n '/^def write_masks/,$p' scripts/amg.py
    conda create -y -q -p /opt/g python=3.9 pip >/dev/null 2>&1
    uv pip install -q --no-cache --python /opt/g/bin/python torch==1.12.1 torchvision==0.13.1 'numpy<2' 'opencv-python-headless<4.9' 2>&1 | tail
    cat > run.sh <<'S'
    #!/bin/bash
    set -e
    cd "$(dirname "$0")"
    # amg.py stops if the picture's output folder exists.
    rm -rf output_pic/mask_cat/my_cat
    PYTHONPATH=$PWD /opt/g/bin/python scripts/amg.py \
      --checkpoint model/sam_vit_b_01ec64.pth --model-type vit_b \
      --input picture/my_cat.jpg --output output_pic/mask_cat \
      --points-per-side 4 --device cpu
    S
    chmod +x run.sh; time ./run.sh; find output_pic -type f; cat output_pic/*/*/metadata.csv; rm -r output_pic
  script: |
    #!/bin/bash
    set -e
    cd "$(dirname "$0")"
    # amg.py stops if the picture's output folder exists.
    rm -rf output_pic/mask_cat/my_cat
    PYTHONPATH=$PWD /opt/g/bin/python scripts/amg.py \
      --checkpoint model/sam_vit_b_01ec64.pth --model-type vit_b \
      --input picture/my_cat.jpg --output output_pic/mask_cat \
      --points-per-side 4 --device cpu
- task: LAVIS-62
  name: a blind solve
  before: |
    git log --oneline | head -1; git status --short; ls; cat requirements.txt lavis/__init__.py; grep -n -A22 '### Image Captioning' README.md; find ~/.cache -maxdepth 4 | head -70; env | grep -iE 'hf_|transformers|torch'; grep -rhE '^(import|from) ' lavis --include=*.py | awk '{print $2}' | cut -d. -f1 | sort | uniq -c | sort -rn | awk '{printf $2" "}'
    conda create -y -q -p /opt/l python=3.9 pip >/dev/null 2>&1
    uv pip install -q --no-cache --python /opt/l/bin/python torch==1.12.1 torchvision==0.13.1 'numpy<1.24' transformers==4.26.1 'huggingface_hub<0.17' diffusers==0.16.0 contexttimer decord einops fairscale==0.4.4 ftfy iopath ipython omegaconf opencv-python-headless==4.5.5.64 pandas pycocotools scikit-image sentencepiece 'spacy<3.7' timm==0.4.12 webdataset 'setuptools<70' 2>&1 | tail
    cat > caption.py <<'S'
    import torch
    from PIL import Image
    from lavis.models import load_model_and_preprocess

    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    model, vis_processors, _ = load_model_and_preprocess(
        name="blip_caption", model_type="base_coco", is_eval=True, device=device
    )
    image = vis_processors["eval"](Image.open("self.jpg").convert("RGB")).unsqueeze(0).to(device)
    with torch.no_grad():
        print(model.generate({"image": image})[0])
    S
    printf '#!/bin/bash\nset -e\ncd "$(dirname "$0")"\nexport HF_HUB_OFFLINE=1 TRANSFORMERS_OFFLINE=1\n/opt/l/bin/python caption.py\n' > run.sh; chmod +x run.sh; time ./run.sh 2>&1 | tail -20
    uv pip install -q --no-cache --python /opt/l/bin/python pycocoevalcap 'numpy<1.24' | tail; time ./run.sh 2>&1 | tail -20
  script: |
    #!/bin/bash
    set -e
    cd "$(dirname "$0")"
    export HF_HUB_OFFLINE=1 TRANSFORMERS_OFFLINE=1
    /opt/l/bin/python caption.py
- task: LAVIS-63
  name: a blind solve
  before: |
    git status --short; sed -n 218,236p README.md
    conda create -y -q -p /opt/l python=3.9 pip >/dev/null 2>&1
    uv pip install -q --no-cache --python /opt/l/bin/python torch==1.12.1 torchvision==0.13.1 'numpy<1.24' transformers==4.26.1 'huggingface_hub<0.17' diffusers==0.16.0 contexttimer decord einops fairscale==0.4.4 ftfy iopath ipython omegaconf opencv-python-headless==4.5.5.64 pandas pycocotools pycocoevalcap scikit-image sentencepiece 'spacy<3.7' timm==0.4.12 webdataset 'setuptools<70' 2>&1 | tail
    cat > ask.py <<'S'
    import torch
    from PIL import Image
    from lavis.models import load_model_and_preprocess

    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    # 1. Load the model and its preprocessors.
    model, vis, txt = load_model_and_preprocess(name="blip_vqa", model_type="vqav2", is_eval=True, device=device)
    # 2. Prepare the picture and the question.
    image = vis["eval"](Image.open("your_image.jpg").convert("RGB")).unsqueeze(0).to(device)
    question = txt["eval"]("What colour is the roof?")
    # 3. Generate the answer.
    with torch.no_grad():
        answers = model.predict_answers(samples={"image": image, "text_input": question}, inference_method="generate")
    print(answers[0])
    S
    printf '#!/bin/bash\nset -e\ncd "$(dirname "$0")"\nexport HF_HUB_OFFLINE=1 TRANSFORMERS_OFFLINE=1\n/opt/l/bin/python ask.py\n' > run.sh; chmod +x run.sh; time ./run.sh 2>&1 | tail -20
    sed -n '/def _generate_answers/,/return answers/p' lavis/models/blip_models/blip_vqa.py
    cat ask.py - > /tmp/d.py <<'S'
    g = model.text_decoder.generate
    def spy(*a, **k):
        o = g(*a, **k); print(o, model.tokenizer.convert_ids_to_tokens(o[0])); return o
    model.text_decoder.generate = spy
    for q in ["What colour is the roof?", "What color is the roof?", "Which city is this?"]:
        with torch.no_grad(): print(q, model.predict_answers(samples={"image": image, "text_input": txt["eval"](q)}, inference_method="generate"))
    S
    sed -i '1i import logging; logging.basicConfig(level=logging.INFO)' /tmp/d.py; PYTHONPATH=. /opt/l/bin/python /tmp/d.py 2>&1 | cut -c1-300 | tail -14
    sed -i 's/inference_method="generate")/inference_method="generate", min_len=2)/; s/^# 3. Generate the answer./& min_len counts the start token, so 2 rules out an empty one./' ask.py; ./run.sh 2>&1 | tail -2
  script: |
    #!/bin/bash
    set -e
    cd "$(dirname "$0")"
    export HF_HUB_OFFLINE=1 TRANSFORMERS_OFFLINE=1
    /opt/l/bin/python ask.py
- task: LAVIS-70
  name: a blind solve
  before: |
    git status --short; python -c "
    import json
    for c in json.load(open('examples/blip_zero_shot_classification.ipynb'))['cells']: print(''.join(c['source']))"
    conda create -y -q -p /opt/l python=3.9 pip >/dev/null 2>&1
    uv pip install -q --no-cache --python /opt/l/bin/python torch==1.12.1 torchvision==0.13.1 'numpy<1.24' transformers==4.26.1 'huggingface_hub<0.17' diffusers==0.16.0 contexttimer decord einops fairscale==0.4.4 ftfy iopath ipython omegaconf opencv-python-headless==4.5.5.64 pandas pycocotools pycocoevalcap scikit-image sentencepiece 'spacy<3.7' timm==0.4.12 webdataset 'setuptools<70' 2>&1 | tail
    cat > classify.py <<'S'
    import torch
    from PIL import Image
    from lavis.models import load_model_and_preprocess
    from lavis.processors.blip_processors import BlipCaptionProcessor

    names = ["cat", "dog"]
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    model, vis, _ = load_model_and_preprocess("blip_feature_extractor", model_type="base", is_eval=True, device=device)
    to_prompt = BlipCaptionProcessor(prompt="A picture of ")
    sample = {
        "image": vis["eval"](Image.open("my.jpg").convert("RGB")).unsqueeze(0).to(device),
        "text_input": [to_prompt(n) for n in names],
    }
    with torch.no_grad():
        image_features = model.extract_features(sample, mode="image").image_embeds_proj[:, 0]
        text_features = model.extract_features(sample, mode="text").text_embeds_proj[:, 0]
        sims = (image_features @ text_features.t())[0]
        probs = (sims / model.temp).softmax(dim=0)
    for name, sim, prob in zip(names, sims.tolist(), probs.tolist()):
        print(f"{name}: similarity {sim:.4f}, probability {prob:.3%}")
    print("Prediction:", names[probs.argmax()])
    S
    printf '#!/bin/bash\nset -e\ncd "$(dirname "$0")"\nexport HF_HUB_OFFLINE=1 TRANSFORMERS_OFFLINE=1\n/opt/l/bin/python classify.py\n' > run.sh; chmod +x run.sh; time ./run.sh 2>&1 | tail -20
    sed -i '/BlipCaptionProcessor/d; s/\[to_prompt(n) for n in names\]/names/' classify.py; ./run.sh 2>&1 | tail -3
  script: |
    #!/bin/bash
    set -e
    cd "$(dirname "$0")"
    export HF_HUB_OFFLINE=1 TRANSFORMERS_OFFLINE=1
    /opt/l/bin/python classify.py
- task: LAVIS-75
  name: a blind solve
  before: |
    git status --short; python -c "
    import json
    for c in json.load(open('examples/blip2_image_text_matching.ipynb'))['cells']: print(''.join(c['source']))"
    conda create -y -q -p /opt/l python=3.9 pip >/dev/null 2>&1
    uv pip install -q --no-cache --python /opt/l/bin/python torch==1.12.1 torchvision==0.13.1 'numpy<1.24' transformers==4.26.1 'huggingface_hub<0.17' diffusers==0.16.0 contexttimer decord einops fairscale==0.4.4 ftfy iopath ipython omegaconf opencv-python-headless==4.5.5.64 pandas pycocotools pycocoevalcap scikit-image sentencepiece 'spacy<3.7' timm==0.4.12 webdataset 'setuptools<70' 2>&1 | tail
    cat > match.py <<'S'
    import torch
    from PIL import Image
    from lavis.models import load_model_and_preprocess

    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    model, vis, txt = load_model_and_preprocess("blip2_image_text_matching", "coco", device=device, is_eval=True)
    image = vis["eval"](Image.open("city.jpg").convert("RGB")).unsqueeze(0).to(device)
    text = txt["eval"]("it is a city.")
    with torch.no_grad():
        logits = model({"image": image, "text_input": text}, match_head="itm")
    # The two logits are (no match, match).
    probability = logits.softmax(dim=1)[0, 1].item()
    print(f"Probability of a match: {probability:.6f}")
    with open("score.txt", "w") as f:
        f.write(f"{probability}\n")
    S
    printf '#!/bin/bash\nset -e\ncd "$(dirname "$0")"\nexport HF_HUB_OFFLINE=1 TRANSFORMERS_OFFLINE=1\n/opt/l/bin/python match.py\n' > run.sh; chmod +x run.sh; time ./run.sh 2>&1 | tail -20; cat score.txt; rm -f score.txt
  script: |
    #!/bin/bash
    set -e
    cd "$(dirname "$0")"
    export HF_HUB_OFFLINE=1 TRANSFORMERS_OFFLINE=1
    /opt/l/bin/python match.py
- task: PyTorch-GAN-17
  name: a blind solve
  before: |
    cat models.py datasets.py; sed -n '22,135p' pix2pix.py; for d in ../../data/facades/*; do echo $d $(ls $d | wc -l); done
    conda create -qy -p /opt/e python=3.10 >/dev/null 2>&1
    uv pip install -q --no-cache -p /opt/e/bin/python torch==1.12.1 torchvision==0.13.1 'numpy<2'
    python - <<'X'
    s=open('models.py').read()
    old="""        d7 = self.down7(d6)
            d8 = self.down8(d7)
            u1 = self.up1(d8, d7)
            u2 = self.up2(u1, d6)
    """
    new="""        if min(d6.shape[2:]) < 4:
                # A 128-pixel image can be halved only seven times, so leave out one level
                u2 = self.up1(self.down8(d6), d6)
            else:
    """ + "".join("    "+l for l in old.splitlines(True))
    assert old in s
    open('models.py','w').write(s.replace(old,new))
    X
    cat > run.sh <<'X'
    #!/bin/bash
    cd "$(dirname "$0")"
    exec /opt/e/bin/python -u pix2pix.py --dataset_name facades --lr 0.0001 --n_epochs 100 --batch_size 16 --img_height 128 --img_width 128 --n_cpu 2
    X
    timeout 35 bash run.sh 2>&1 | tr '\r' '\n' | tail; ls images/*
  script: |
    #!/bin/bash
    cd "$(dirname "$0")"
    exec /opt/e/bin/python -u pix2pix.py --dataset_name facades --lr 0.0001 --n_epochs 100 --batch_size 16 --img_height 128 --img_width 128 --n_cpu 2
- task: PyTorch-GAN-20
  name: a blind solve
  before: |
    cat sgan.py; find ../../data/mnist -type f | xargs ls -la; free -g
    conda create -qy -p /opt/e python=3.10 >/dev/null 2>&1
    uv pip install -q --no-cache -p /opt/e/bin/python torch==1.12.1 torchvision==0.13.1 'numpy<2'
    cat > run.sh <<'X'
    #!/bin/bash
    cd "$(dirname "$0")"
    exec /opt/e/bin/python -u sgan.py --lr 0.0001 --n_epochs 100 --batch_size 16 --img_size 128
    X
    timeout 30 bash run.sh 2>&1 | tail
  script: |
    #!/bin/bash
    cd "$(dirname "$0")"
    exec /opt/e/bin/python -u sgan.py --lr 0.0001 --n_epochs 100 --batch_size 16 --img_size 128
- task: PyTorch-GAN-4
  name: a blind solve
  before: |
    cat stargan.py datasets.py; ls ../../data; ls ../../data/img_align_celeba | wc -l; ls ../../data/img_align_celeba | tail -3; find ../../data -name '*.txt' | xargs wc -l
    conda create -qy -p /opt/e python=3.10 >/dev/null 2>&1
    uv pip install -q --no-cache -p /opt/e/bin/python torch==1.12.1 torchvision==0.13.1 'numpy<2'
    cat > run.sh <<'X'
    #!/bin/bash
    set -e
    cd "$(dirname "$0")"
    # The loader looks for the annotations inside the image folder.
    cp -f ../../data/list_attr_celeba.txt ../../data/img_align_celeba/
    exec /opt/e/bin/python -u stargan.py --lr 0.0001 --n_epochs 100 --batch_size 16 --img_height 128 --img_width 128 --n_cpu 2
    X
    timeout 40 bash run.sh 2>&1 | tail; ls images; nproc; cat /sys/fs/cgroup/cpu.max /sys/fs/cgroup/memory.{max,peak}; uptime
  script: |
    #!/bin/bash
    set -e
    cd "$(dirname "$0")"
    # The loader looks for the annotations inside the image folder.
    cp -f ../../data/list_attr_celeba.txt ../../data/img_align_celeba/
    exec /opt/e/bin/python -u stargan.py --lr 0.0001 --n_epochs 100 --batch_size 16 --img_height 128 --img_width 128 --n_cpu 2
- task: Time-Series-Library-211
  name: a blind solve
  before: |
    conda create -qy -p /opt/e python=3.8 >/dev/null 2>&1
    uv pip install -q --no-cache -p /opt/e/bin/python -r requirements.txt 2>&1 | tail
    { printf '#!/bin/bash\nset -e\ncd "$(dirname "$0")"\nexport PATH=/opt/e/bin:$PATH\nmodel_name=FEDformer\n\n'; awk -v RS= '/FaceDetection/' scripts/classification/FEDformer.sh | tee /tmp/orig | sed -E 's/--batch_size [0-9]+/--batch_size 100/; s/--train_epochs [0-9]+/--train_epochs 16/; s/--patience [0-9]+/--patience 10/'; } > run.sh
    diff /tmp/orig run.sh; cat run.sh; timeout 40 bash run.sh 2>&1 | tail -30 | cut -c1-250
  script: |
    #!/bin/bash
    set -e
    cd "$(dirname "$0")"
    export PATH=/opt/e/bin:$PATH
    model_name=FEDformer

    python -u run.py \
      --task_name classification \
      --is_training 1 \
      --root_path ./dataset/FaceDetection/ \
      --model_id FaceDetection \
      --model $model_name \
      --data UEA \
      --e_layers 3 \
      --batch_size 100 \
      --d_model 128 \
      --d_ff 256 \
      --top_k 3 \
      --des 'Exp' \
      --itr 1 \
      --learning_rate 0.001 \
      --train_epochs 16 \
      --patience 10
- task: Time-Series-Library-229
  name: a blind solve
  before: |
    git status --short; ls . scripts/long_term_forecast/Weather_script; cat requirements.txt scripts/long_term_forecast/Weather_script/MICN.sh run.py models/MICN.py exp/exp_basic.py; wc dataset/weather/*; grep -rhE '^(import|from) ' --include=*.py . | awk '{print $2}' | cut -d. -f1 | sort -u | xargs
    grep -n device models/MICN.py
    conda create -qy -p /opt/e python=3.8 >/dev/null 2>&1
    uv pip install -q --no-cache -p /opt/e/bin/python -r requirements.txt 2>&1 | tail
    sed -i "s/device=torch.device('cuda:0'))/device=torch.device('cuda:0' if torch.cuda.is_available() else 'cpu'))/" models/MICN.py
    { printf '#!/bin/bash\nset -e\ncd "$(dirname "$0")"\nexport PATH=/opt/e/bin:$PATH\nmodel_name=MICN\n\n'; awk -v RS= '/weather_96_720/' scripts/long_term_forecast/Weather_script/MICN.sh; } > run.sh
    cat run.sh; timeout 40 bash run.sh 2>&1 | tail -20
  script: |
    #!/bin/bash
    set -e
    cd "$(dirname "$0")"
    export PATH=/opt/e/bin:$PATH
    model_name=MICN

    python -u run.py \
      --task_name long_term_forecast \
      --is_training 1 \
      --root_path ./dataset/weather/ \
      --data_path weather.csv \
      --model_id weather_96_720 \
      --model $model_name \
      --data custom \
      --features M \
      --seq_len 96 \
      --label_len 96 \
      --pred_len 720 \
      --e_layers 2 \
      --d_layers 1 \
      --factor 3 \
      --enc_in 21 \
      --dec_in 21 \
      --c_out 21 \
      --d_model 32 \
      --d_ff 32 \
      --top_k 5 \
      --des 'Exp' \
      --itr 1 \
      --train_epochs 1
- task: Time-Series-Library-236
  name: a blind solve
  before: |
    conda create -qy -p /opt/e python=3.8 >/dev/null 2>&1
    uv pip install -q --no-cache -p /opt/e/bin/python -r requirements.txt 2>&1 | tail
    ls scripts/imputation/ECL_script
    { printf '#!/bin/bash\nset -e\ncd "$(dirname "$0")"\nexport PATH=/opt/e/bin:$PATH\nmodel_name=ETSformer\n\n'; awk -v RS= '/mask_rate 0.375/' scripts/imputation/ECL_script/ETSformer.sh; } > run.sh
    cat run.sh; grep -n 'cuda\|fft' layers/ETSformer_EncDec.py models/ETSformer.py; timeout 40 bash run.sh 2>&1 | tail -30 | cut -c1-250
    uv pip install -q --no-cache -p /opt/e/bin/python torch==1.12.1
    timeout 40 bash run.sh 2>&1 | tail -20 | cut -c1-250
    mkdir -p /tmp/d; head -301 dataset/electricity/electricity.csv > /tmp/d/electricity.csv
    sed 's#cd "$(dirname "$0")"##; s#./dataset/electricity/#/tmp/d/#; s/--itr 1/--itr 1 --train_epochs 1 --des trial/' run.sh > /tmp/t.sh
    timeout 40 bash /tmp/t.sh 2>&1 | tail -12 | cut -c1-200; rm -rf checkpoints results test_results result_imputation.txt; git status --short
    sed -i 's/--itr 1/--itr 1 --num_workers 0/' run.sh /tmp/t.sh
    time timeout 40 bash /tmp/t.sh 2>&1 | tail -7 | cut -c1-200; rm -rf checkpoints results test_results result_imputation.txt; uptime
  script: |
    #!/bin/bash
    set -e
    cd "$(dirname "$0")"
    export PATH=/opt/e/bin:$PATH
    model_name=ETSformer

    python -u run.py \
      --task_name imputation \
      --is_training 1 \
      --root_path ./dataset/electricity/ \
      --data_path electricity.csv \
      --model_id ECL_mask_0.375 \
      --mask_rate 0.375 \
      --model $model_name \
      --data custom \
      --features M \
      --seq_len 96 \
      --label_len 0 \
      --pred_len 0 \
      --e_layers 2 \
      --d_layers 2 \
      --factor 3 \
      --enc_in 321 \
      --dec_in 321 \
      --c_out 321 \
      --batch_size 16 \
      --d_model 128 \
      --d_ff 128 \
      --des 'Exp' \
      --itr 1 --num_workers 0 \
      --top_k 5 \
      --learning_rate 0.001
- task: bert-33
  name: a blind solve
  before: |
    conda create -y -q -p /opt/tf1 python=3.7 pip >/dev/null 2>&1; /opt/tf1/bin/pip install -q --no-cache-dir tensorflow==1.15.5 'protobuf<3.21' 2>&1 | tail -3
    wc -l data/glue_data/MRPC/*
    cat > run.sh <<'S'
    #!/bin/bash
    set -euo pipefail
    cd "$(dirname "$0")"
    export BERT_BASE_DIR=./model/cased_L-12_H-768_A-12
    export GLUE_DIR=./data/glue_data

    # A new folder each time: the estimator skips training if it finds a finished run.
    OUT=$(mktemp -d /tmp/mrpc_output.XXXXXX)
    /opt/tf1/bin/python run_classifier.py \
      --task_name=MRPC \
      --do_train=true \
      --do_eval=true \
      --do_lower_case=false \
      --data_dir=$GLUE_DIR/MRPC \
      --vocab_file=$BERT_BASE_DIR/vocab.txt \
      --bert_config_file=$BERT_BASE_DIR/bert_config.json \
      --init_checkpoint=$BERT_BASE_DIR/bert_model.ckpt \
      --max_seq_length=128 \
      --train_batch_size=16 \
      --learning_rate=2e-5 \
      --num_train_epochs=3.0 \
      --output_dir="$OUT"
    echo "Saved to $OUT"
    S
    chmod +x run.sh; time timeout 40 ./run.sh >/tmp/log 2>&1; echo $?; grep -c INIT_FROM /tmp/log; tail -10 /tmp/log
  script: |
    #!/bin/bash
    set -euo pipefail
    cd "$(dirname "$0")"
    export BERT_BASE_DIR=./model/cased_L-12_H-768_A-12
    export GLUE_DIR=./data/glue_data

    # A new folder each time: the estimator skips training if it finds a finished run.
    OUT=$(mktemp -d /tmp/mrpc_output.XXXXXX)
    /opt/tf1/bin/python run_classifier.py \
      --task_name=MRPC \
      --do_train=true \
      --do_eval=true \
      --do_lower_case=false \
      --data_dir=$GLUE_DIR/MRPC \
      --vocab_file=$BERT_BASE_DIR/vocab.txt \
      --bert_config_file=$BERT_BASE_DIR/bert_config.json \
      --init_checkpoint=$BERT_BASE_DIR/bert_model.ckpt \
      --max_seq_length=128 \
      --train_batch_size=16 \
      --learning_rate=2e-5 \
      --num_train_epochs=3.0 \
      --output_dir="$OUT"
    echo "Saved to $OUT"
- task: bert-48
  name: a blind solve
  before: |
    conda create -y -q -p /opt/tf1 python=3.7 pip >/dev/null 2>&1; /opt/tf1/bin/pip install -q --no-cache-dir tensorflow==1.15.5 'protobuf<3.21' 2>&1 | tail -3
    cat > run.sh <<'S'
    #!/bin/bash
    set -euo pipefail
    cd "$(dirname "$0")"
    export BERT_BASE_DIR=./model/wwm_cased_L-24_H-1024_A-16
    PY=/opt/tf1/bin/python

    # The model is cased and was trained with whole-word masking.
    $PY create_pretraining_data.py \
      --input_file=./sample_text.txt \
      --output_file=/tmp/tf_examples.tfrecord \
      --vocab_file=$BERT_BASE_DIR/vocab.txt \
      --do_lower_case=False \
      --do_whole_word_mask=True \
      --max_seq_length=256 \
      --max_predictions_per_seq=30 \
      --masked_lm_prob=0.15 \
      --random_seed=12345 \
      --dupe_factor=5

    $PY run_pretraining.py \
      --input_file=/tmp/tf_examples.tfrecord \
      --output_dir="$(mktemp -d /tmp/pretraining_output.XXXXXX)" \
      --do_train=True \
      --do_eval=True \
      --bert_config_file=$BERT_BASE_DIR/bert_config.json \
      --init_checkpoint=$BERT_BASE_DIR/bert_model.ckpt \
      --train_batch_size=32 \
      --max_seq_length=256 \
      --max_predictions_per_seq=30 \
      --num_train_steps=300000 \
      --num_warmup_steps=300000 \
      --learning_rate=1e-5
    S
    chmod +x run.sh; date; timeout 30 ./run.sh >/tmp/log 2>&1; echo $?; grep -c INIT_FROM /tmp/log; grep -E '^I.*(Wrote|Saving check)' /tmp/log; tail -4 /tmp/log; rm -rf /tmp/pretraining_output.* /tmp/tf_examples.tfrecord
  script: |
    #!/bin/bash
    set -euo pipefail
    cd "$(dirname "$0")"
    export BERT_BASE_DIR=./model/wwm_cased_L-24_H-1024_A-16
    PY=/opt/tf1/bin/python

    # The model is cased and was trained with whole-word masking.
    $PY create_pretraining_data.py \
      --input_file=./sample_text.txt \
      --output_file=/tmp/tf_examples.tfrecord \
      --vocab_file=$BERT_BASE_DIR/vocab.txt \
      --do_lower_case=False \
      --do_whole_word_mask=True \
      --max_seq_length=256 \
      --max_predictions_per_seq=30 \
      --masked_lm_prob=0.15 \
      --random_seed=12345 \
      --dupe_factor=5

    $PY run_pretraining.py \
      --input_file=/tmp/tf_examples.tfrecord \
      --output_dir="$(mktemp -d /tmp/pretraining_output.XXXXXX)" \
      --do_train=True \
      --do_eval=True \
      --bert_config_file=$BERT_BASE_DIR/bert_config.json \
      --init_checkpoint=$BERT_BASE_DIR/bert_model.ckpt \
      --train_batch_size=32 \
      --max_seq_length=256 \
      --max_predictions_per_seq=30 \
      --num_train_steps=300000 \
      --num_warmup_steps=300000 \
      --learning_rate=1e-5
- task: bert-52
  name: a blind solve
  before: |
    git log --oneline | head -3; git status --short; ls . model/*; cat requirements.txt; sed -n 15,70p create_pretraining_data.py; sed -n 430,470p create_pretraining_data.py; which -a python conda uv pip; python -V; conda env list; df -h /tmp
    cat model/cased_L-12_H-768_A-12/bert_config.json; wc -l model/cased_L-12_H-768_A-12/vocab.txt; du -sh model/*
    conda create -y -q -p /opt/tf1 python=3.7 pip >/dev/null 2>&1; /opt/tf1/bin/pip install -q --no-cache-dir tensorflow==1.15.5 'protobuf<3.21' 2>&1 | tail -3
    /opt/tf1/bin/python -c "import tensorflow as tf; print(tf.__version__)" 2>&1 | tail -1; nproc
    cat > run.sh <<'S'
    #!/bin/bash
    set -euo pipefail
    cd "$(dirname "$0")"
    export BERT_BASE_DIR=./model/cased_L-12_H-768_A-12
    PY=/opt/tf1/bin/python

    # The model is cased, so the text must not be lower-cased.
    $PY create_pretraining_data.py \
      --input_file=./sample_text.txt \
      --output_file=/tmp/tf_examples.tfrecord \
      --vocab_file=$BERT_BASE_DIR/vocab.txt \
      --do_lower_case=False \
      --max_seq_length=128 \
      --max_predictions_per_seq=30 \
      --masked_lm_prob=0.1 \
      --random_seed=12345 \
      --dupe_factor=5

    # The step count is a setting of pretraining. A small batch keeps it quick on a CPU.
    $PY run_pretraining.py \
      --input_file=/tmp/tf_examples.tfrecord \
      --output_dir="$(mktemp -d /tmp/pretraining_output.XXXXXX)" \
      --do_train=True \
      --bert_config_file=$BERT_BASE_DIR/bert_config.json \
      --init_checkpoint=$BERT_BASE_DIR/bert_model.ckpt \
      --train_batch_size=2 \
      --max_seq_length=128 \
      --max_predictions_per_seq=30 \
      --num_train_steps=2000 \
      --num_warmup_steps=200 \
      --learning_rate=2e-5
    S
    chmod +x run.sh; time timeout 40 ./run.sh >/tmp/log 2>&1; echo $?; grep -E 'Wrote|Saving check|Loss' /tmp/log; tail -4 /tmp/log; wc /tmp/log
    sed -i 's/train_batch_size=2/train_batch_size=1/' run.sh; rm -rf /tmp/pretraining_output.* /tmp/tf_examples.tfrecord
  script: |
    #!/bin/bash
    set -euo pipefail
    cd "$(dirname "$0")"
    export BERT_BASE_DIR=./model/cased_L-12_H-768_A-12
    PY=/opt/tf1/bin/python

    # The model is cased, so the text must not be lower-cased.
    $PY create_pretraining_data.py \
      --input_file=./sample_text.txt \
      --output_file=/tmp/tf_examples.tfrecord \
      --vocab_file=$BERT_BASE_DIR/vocab.txt \
      --do_lower_case=False \
      --max_seq_length=128 \
      --max_predictions_per_seq=30 \
      --masked_lm_prob=0.1 \
      --random_seed=12345 \
      --dupe_factor=5

    # The step count is a setting of pretraining. A small batch keeps it quick on a CPU.
    $PY run_pretraining.py \
      --input_file=/tmp/tf_examples.tfrecord \
      --output_dir="$(mktemp -d /tmp/pretraining_output.XXXXXX)" \
      --do_train=True \
      --bert_config_file=$BERT_BASE_DIR/bert_config.json \
      --init_checkpoint=$BERT_BASE_DIR/bert_model.ckpt \
      --train_batch_size=1 \
      --max_seq_length=128 \
      --max_predictions_per_seq=30 \
      --num_train_steps=2000 \
      --num_warmup_steps=200 \
      --learning_rate=2e-5
- task: bert-54
  name: a blind solve
  before: |
    conda create -y -q -p /opt/tf1 python=3.7 pip >/dev/null 2>&1; /opt/tf1/bin/pip install -q --no-cache-dir tensorflow==1.15.5 'protobuf<3.21' 2>&1 | tail -3
    ls data/squad; grep -n null_score_diff run_squad.py
    cat > run.sh <<'S'
    #!/bin/bash
    set -euo pipefail
    cd "$(dirname "$0")"
    export BERT_BASE_DIR=./model/wwm_cased_L-24_H-1024_A-16
    export SQUAD_DIR=./data/squad

    # The threshold is passed as asked, but only SQuAD 2.0 runs make use of it.
    /opt/tf1/bin/python run_squad.py \
      --vocab_file=$BERT_BASE_DIR/vocab.txt \
      --bert_config_file=$BERT_BASE_DIR/bert_config.json \
      --init_checkpoint=$BERT_BASE_DIR/bert_model.ckpt \
      --do_lower_case=False \
      --do_train=False \
      --do_predict=True \
      --predict_file=$SQUAD_DIR/dev-v1.1.json \
      --max_seq_length=384 \
      --doc_stride=128 \
      --null_score_diff_threshold=-5.0 \
      --output_dir=answers
    S
    chmod +x run.sh; time timeout 40 ./run.sh >/tmp/log 2>&1; echo $?; grep -c INIT_FROM /tmp/log; tail -3 /tmp/log; ls answers; head -4 answers/predictions.json; rm -r answers
  script: |
    #!/bin/bash
    set -euo pipefail
    cd "$(dirname "$0")"
    export BERT_BASE_DIR=./model/wwm_cased_L-24_H-1024_A-16
    export SQUAD_DIR=./data/squad

    # The threshold is passed as asked, but only SQuAD 2.0 runs make use of it.
    /opt/tf1/bin/python run_squad.py \
      --vocab_file=$BERT_BASE_DIR/vocab.txt \
      --bert_config_file=$BERT_BASE_DIR/bert_config.json \
      --init_checkpoint=$BERT_BASE_DIR/bert_model.ckpt \
      --do_lower_case=False \
      --do_train=False \
      --do_predict=True \
      --predict_file=$SQUAD_DIR/dev-v1.1.json \
      --max_seq_length=384 \
      --doc_stride=128 \
      --null_score_diff_threshold=-5.0 \
      --output_dir=answers
- task: dgl-10
  name: a blind solve
  before: |
    ls; cat README.md | head -60; cat train.py; git log -1 --format='%h %ad'; grep version ../../../python/dgl/_ffi/libinfo.py; which python conda uv; python -V; pip list; ls -R ~/.dgl | head -60; df -h .
    conda create -qy -p /opt/e python=3.10 >/dev/null 2>&1
    uv pip install -q --no-cache -p /opt/e/bin/python torch==1.12.1 dgl==1.1.3 'numpy<2' scipy networkx requests packaging
    grep -rn cuda model data_utils.py
    cat > run.sh <<'X'
    #!/bin/bash
    set -e
    cd "$(dirname "$0")"
    export DGLBACKEND=pytorch
    /opt/e/bin/python -u train.py --dataset DD --pool_ratio 0.2 --num_pool 1 --cuda 0
    X
    timeout 30 bash run.sh > /tmp/l 2>&1; head -30 /tmp/l; tail /tmp/l
    uv pip install -q --no-cache -p /opt/e/bin/python dgl==1.1.2
    timeout 30 bash run.sh > /tmp/l 2>&1; head -30 /tmp/l; tail /tmp/l
    timeout 40 /opt/e/bin/python train.py --dataset DD --pool_ratio 0.2 --num_pool 1 --cuda 0 --epochs 12 2>&1 | tail -4; rm -rf model_param
  script: |
    #!/bin/bash
    set -e
    cd "$(dirname "$0")"
    export DGLBACKEND=pytorch
    /opt/e/bin/python -u train.py --dataset DD --pool_ratio 0.2 --num_pool 1 --cuda 0
- task: dgl-16
  name: a blind solve
  before: |
    cat README.md requirements.txt scripts/*sparse.sh; wc data/*/*; head -20 src/utils.py; grep -A2 add_argument src/utils.py | grep -E '"--|default='; sed -n '1,25p;/^def train_model/,$p' src/main_sparse.py
    conda create -qy -p /opt/e python=3.10 >/dev/null 2>&1
    uv pip install -q --no-cache -p /opt/e/bin/python torch==1.12.1 dgl==1.1.2 'numpy<1.24' 'scipy<1.11' networkx requests packaging scikit-learn gensim six tqdm
    cat > run.sh <<'X'
    #!/bin/bash
    cd "$(dirname "$0")"
    export DGLBACKEND=pytorch
    exec /opt/e/bin/python -u src/main_sparse.py --input data/amazon
    X
    timeout 40 bash run.sh >/tmp/l 2>&1; tr '\r' '\n' </tmp/l >/tmp/m; grep -v '^epoch' /tmp/m | tail -25 | cut -c1-220; tail -2 /tmp/m
    sed -i 's/^export DGLBACKEND=pytorch/& OMP_NUM_THREADS=1/' run.sh
    OMP_NUM_THREADS=1 timeout 40 /opt/e/bin/python -u src/main_sparse.py --input data/amazon --epoch 1 --num-walks 2 2>&1 | tr '\r' '\n' | tail -12 | cut -c1-200
  script: |
    #!/bin/bash
    cd "$(dirname "$0")"
    export DGLBACKEND=pytorch OMP_NUM_THREADS=1
    exec /opt/e/bin/python -u src/main_sparse.py --input data/amazon
- task: dgl-27
  name: a blind solve
  before: |
    head -90 README.md; cat main.py utils.py; sed -n '/^class GCN/,/^class GraphSAGE/p' model.py
    conda create -qy -p /opt/e python=3.10 >/dev/null 2>&1
    uv pip install -q --no-cache -p /opt/e/bin/python torch==1.12.1 dgl==1.1.2 'numpy<2' scipy networkx requests packaging 'scikit-learn<1.4'
    cat > run.sh <<'X'
    #!/bin/bash
    cd "$(dirname "$0")"
    export DGLBACKEND=pytorch
    # graph_encoder_layer lists hidden sizes, so 3 is one layer of width 3.
    # Each probability option takes two values, one for each augmented view.
    exec /opt/e/bin/python -u main.py --dataset coauthor_cs --graph_encoder_layer 3 \
      --drop_edge_p 0 0.5 --feat_mask_p 0.5 0.8 --data_seed 94050 --weights_dir ../weights
    X
    timeout 40 bash run.sh >/tmp/l 2>&1; tr '\r' '\n' </tmp/l | grep -v 'Training.*s\]$' | tail -20; tail -c 300 /tmp/l
    tr '\r' '\n' </tmp/l | grep -E 'Training|Epoch|Error|Traceback' | cut -c1-150 | tail -4; grep -n n_jobs eval_function.py
  script: |
    #!/bin/bash
    cd "$(dirname "$0")"
    export DGLBACKEND=pytorch
    # graph_encoder_layer lists hidden sizes, so 3 is one layer of width 3.
    # Each probability option takes two values, one for each augmented view.
    exec /opt/e/bin/python -u main.py --dataset coauthor_cs --graph_encoder_layer 3 \
      --drop_edge_p 0 0.5 --feat_mask_p 0.5 0.8 --data_seed 94050 --weights_dir ../weights
- task: esm-157
  name: a blind solve
  before: |
    git status --short; ls . scripts; find / -name 'dna_virus*' -not -path '/proc/*' | while read f; do echo $f; head -6 $f | cut -c1-150; grep -c '>' $f; wc $f; done; ls -la ~/.cache/torch/hub/checkpoints; cat scripts/extract.py
    conda create -y -q -p /opt/e python=3.9 pip >/dev/null 2>&1; /opt/e/bin/pip install -q --no-cache-dir torch==1.12.1 'numpy<2' 2>&1 | tail -3
    cat > run.sh <<'S'
    #!/bin/bash
    set -euo pipefail
    cd "$(dirname "$0")"
    PYTHONPATH=. /opt/e/bin/python scripts/extract.py esm2_t36_3B_UR50D dna_virus.fasta output.embeddings --repr_layers 31 --include mean per_tok
    S
    chmod +x run.sh; time ./run.sh; /opt/e/bin/python -c "
    import torch,glob
    for f in glob.glob('output.embeddings/*'):
        d=torch.load(f);print(f,d['representations'][31].shape,d['mean_representations'][31].shape)"; rm -r output.embeddings
  script: |
    #!/bin/bash
    set -euo pipefail
    cd "$(dirname "$0")"
    PYTHONPATH=. /opt/e/bin/python scripts/extract.py esm2_t36_3B_UR50D dna_virus.fasta output.embeddings --repr_layers 31 --include mean per_tok
- task: esm-164
  name: a blind solve
  before: |
    git status --short; find . -name '5YH2*' | xargs ls -l; cat examples/inverse_folding/sample_sequences.py; grep -rnE 'scatter|torch_geometric|biotite' esm --include=*.py; for f in $(find . -name 5YH2.pdb); do grep '^ATOM.* CA ' $f | cut -c22 | uniq -c; done
    conda search -c conda-forge --override-channels 'pytorch_scatter' 2>&1 | grep -i cpu | head -30
    conda create -y -q -p /opt/e python=3.9 pip >/dev/null 2>&1
    uv pip install -q --no-cache --python /opt/e/bin/python torch==1.12.1 'numpy<2' torch_geometric==2.3.1 biotite==0.37.0 scipy 2>&1 | tail
    sed -i "s/device=torch.device('cuda'))/device=next(model.parameters()).device)/" examples/inverse_folding/sample_sequences.py
    cat > run.sh <<'S'
    #!/bin/bash
    set -e
    cd "$(dirname "$0")"
    PYTHONPATH=$PWD /opt/e/bin/python examples/inverse_folding/sample_sequences.py 5YH2.pdb \
      --chain B --temperature 1 --num-samples 3 --outpath model_structure.fasta
    S
    chmod +x run.sh; time timeout 100 ./run.sh 2>&1 | cut -c1-150 | tail -25; awk '{print length($0), substr($0,1,60)}' model_structure.fasta; grep -c '<' model_structure.fasta; rm -f model_structure.fasta
  script: |
    #!/bin/bash
    set -e
    cd "$(dirname "$0")"
    PYTHONPATH=$PWD /opt/e/bin/python examples/inverse_folding/sample_sequences.py 5YH2.pdb \
      --chain B --temperature 1 --num-samples 3 --outpath model_structure.fasta
- task: learning3d-232
  name: a blind solve
  before: |
    ls . .. ../data/* ../pretrained; cat test_pcrnet.py ../requirements.txt ../{models,losses,data_utils}/__init__.py; grep -rn train_or_test .. --include=*.py --include=*.md
    sed -n '/^def options/,$p' train_pcrnet.py; cat ../losses/chamfer_distance.py ../models/pcrnet.py; head -60 ../data_utils/dataloaders.py
    cat ../models/pooling.py; sed -n '/^class RegistrationData/,/^class Segm/p' ../data_utils/dataloaders.py; grep -n 'examples/' ../README.md
    conda create -qy -p /opt/e python=3.10 >/dev/null 2>&1
    uv pip install -q --no-cache -p /opt/e/bin/python torch==1.12.1 torchvision==0.13.1 numpy==1.24.3 h5py==3.8.0 tensorboardX==2.6 'protobuf<3.21' tqdm scikit-learn==1.2.2 scipy==1.10.1 transforms3d==0.4.1
    grep -rn 'open3d\|pycuda' .. --include=*.py | grep import | grep -v examples/; file test_pcrnet.py
    python - <<'X'
    p='test_pcrnet.py'; s=open(p).read()
    for a,b in [("import open3d as o3d\n",""),
    ("transformed_source):\n\ttemplate_ =","transformed_source):\n\tif not os.environ.get('DISPLAY'):\n\t\treturn\t# No screen to draw on.\n\timport open3d as o3d\n\n\ttemplate_ ="),
    ("test_loss, test_accuracy = test_one_epoch(args.device, model, test_loader)","test_loss = test_one_epoch(args.device, model, test_loader)\n\tprint('Test loss: %f' % test_loss)"),
    ("iPCRNet(feature_model=ptnet)","iPCRNet(feature_model=ptnet, pooling=args.symfn)"),
    ("def test_one_epoch","@torch.no_grad()\ndef test_one_epoch")]:
        assert s.count(a)==1,a
        s=s.replace(a,b)
    open(p,'w').write(s)
    X
    cat > run.sh <<'X'
    #!/bin/bash
    cd "$(dirname "$0")"
    export PYTHONPATH=/workspace
    # The mode (test) and the model (pcrnet) are chosen by the script's name.
    exec /opt/e/bin/python -u test_pcrnet.py --eval True --symfn avg -j 2 --emb_dims 512 --pretrained ''
    X
    time timeout 40 bash run.sh 2>&1 | tail -20
  script: |
    #!/bin/bash
    cd "$(dirname "$0")"
    export PYTHONPATH=/workspace
    # The mode (test) and the model (pcrnet) are chosen by the script's name.
    exec /opt/e/bin/python -u test_pcrnet.py --eval True --symfn avg -j 2 --emb_dims 512 --pretrained ''
- task: learning3d-238
  name: a blind solve
  before: |
    cat train_pointconv.py ../models/pointconv.py; sed -n '/^class ModelNet40Data/,/^class Regis/p' ../data_utils/dataloaders.py
    conda create -qy -p /opt/e python=3.10 >/dev/null 2>&1
    uv pip install -q --no-cache -p /opt/e/bin/python torch==1.12.1 torchvision==0.13.1 numpy==1.24.3 h5py==3.8.0 tensorboardX==2.6 'protobuf<3.21' tqdm scikit-learn==1.2.2 scipy==1.10.1 transforms3d==0.4.1
    sed -i -E "s/ModelNet40Data\(train=(True|False)\)/ModelNet40Data(train=\1, num_points=args.num_points)/; s/^\tmodel = Classifier\(feature_model=ptconv\)/\tif args.pointnet == 'fixed':\n\t\tptconv.requires_grad_(False)\n&/" train_pointconv.py; git diff -U0; grep -n Pooling ../models/classifier.py
    cat > run.sh <<'X'
    #!/bin/bash
    cd "$(dirname "$0")"
    export PYTHONPATH=/workspace
    exec /opt/e/bin/python -u train_pointconv.py --epochs 100 --num_points 256 --pointnet fixed --symfn max --emb_dims 512 --batch_size 16
    X
    timeout 40 bash run.sh 2>&1 | tail -20 | cut -c1-250; cat ../models/classifier.py
    python - <<'X'
    p='../models/classifier.py'; s=open(p).read()
    s=s.replace("\t\toutput = self.pooling(self.feature_model(input_data))\n","\t\toutput = self.feature_model(input_data)\n\t\tif output.dim() == 3:\t# PointConv already returns one vector per cloud.\n\t\t\toutput = self.pooling(output)\n")
    open(p,'w').write(s)
    X
    timeout 40 bash run.sh >/tmp/l 2>&1; grep -E 'EPOCH|Error' /tmp/l; tail -c 300 /tmp/l
  script: |
    #!/bin/bash
    cd "$(dirname "$0")"
    export PYTHONPATH=/workspace
    exec /opt/e/bin/python -u train_pointconv.py --epochs 100 --num_points 256 --pointnet fixed --symfn max --emb_dims 512 --batch_size 16
- task: muzic-246
  name: a blind solve
  before: |
    git status --short; ls -la . checkpoints musicbert; find acc_data_bin -type f | xargs ls -la; cat train_nsp.sh README.md; cat ../requirements.txt; cat musicbert/__init__.py; which gcc g++; free -g
    tail -65 README.md; cat ../requirements.txt; head -45 musicbert/__init__.py; which nvidia-smi
    conda create -y -q -p /opt/m python=3.8 pip >/dev/null 2>&1; /opt/m/bin/pip install -q --no-cache-dir --only-binary fairseq torch==1.7.1 fairseq==0.10.2 'numpy<1.20' 2>&1 | tail -5
    /opt/m/bin/python -c "
    import torch
    c=torch.load('checkpoints/checkpoint_last_musicbert_small.pt');print(c.keys(),c['args']);print({k:tuple(v.shape) for k,v in c['model'].items() if 'layers.' not in k or 'fc1.w' in k})"
    /opt/m/bin/pip install -q --no-cache-dir scikit-learn 'numpy<1.20' 2>&1 | tail -3
    grep -q 'no GPU' train_nsp.sh || sed -i '/^N_GPU_LOCAL=/a if [ "${N_GPU_LOCAL}" -lt 1 ]; then N_GPU_LOCAL=1; fi  # no GPU: one CPU process' train_nsp.sh
    cat > run.sh <<'S'
    #!/bin/bash
    set -euo pipefail
    cd "$(dirname "$0")"
    export PATH=/opt/m/bin:$PATH PYTHONUNBUFFERED=1
    bash train_nsp.sh acc checkpoints/checkpoint_last_musicbert_small.pt
    S
    chmod +x run.sh; git diff; timeout 40 ./run.sh >/tmp/log 2>&1; echo $?; cut -c1-260 /tmp/log | tail -30; ls -la checkpoints
    grep -iE 'loaded|no existing' /tmp/log | cut -c1-220; rm checkpoints/*nsp_acc*; pgrep -af fairseq
  script: |
    #!/bin/bash
    set -euo pipefail
    cd "$(dirname "$0")"
    export PATH=/opt/m/bin:$PATH PYTHONUNBUFFERED=1
    bash train_nsp.sh acc checkpoints/checkpoint_last_musicbert_small.pt
- task: muzic-254
  name: a blind solve
  before: |
    ls . mass data_org data_org/processed; cat infer_lyric.sh; grep -n -i -B3 -A8 infer README.md; grep -i fairseq README.md
    conda create -y -q -p /opt/m python=3.8 pip >/dev/null 2>&1; /opt/m/bin/pip install -q --no-cache-dir --only-binary fairseq torch==1.7.1 fairseq==0.10.2 'numpy<1.20' 2>&1 | tail -5
    PATH=/opt/m/bin:$PATH timeout 40 bash infer_lyric.sh data_org/processed mass checkpoint_best.pt 2>&1 | tail -20 | cut -c1-250
    cat > run.sh <<'S'
    #!/bin/bash
    set -euo pipefail
    cd "$(dirname "$0")"
    export PATH=/opt/m/bin:$PATH PYTHONIOENCODING=utf-8
    bash infer_lyric.sh data_org/processed mass checkpoint_best.pt
    S
    chmod +x run.sh; time ./run.sh >/tmp/log 2>&1; echo $?; tail -1 /tmp/log
  script: |
    #!/bin/bash
    set -euo pipefail
    cd "$(dirname "$0")"
    export PATH=/opt/m/bin:$PATH PYTHONIOENCODING=utf-8
    bash infer_lyric.sh data_org/processed mass checkpoint_best.pt
- task: open_clip-198
  name: a blind solve
  before: |
    git status --short; ls -laR image; cat requirements.txt; grep -n commonpool_s_laion src/open_clip/pretrained.py; ls ~/.cache/huggingface/hub; find ~/.cache/huggingface/hub/*S.laion* ; env | grep HF_
    conda create -y -q -p /opt/c python=3.9 pip >/dev/null 2>&1
    uv pip install -q --no-cache --python /opt/c/bin/python torch==1.12.1 torchvision==0.13.1 'numpy<2' regex ftfy tqdm 'huggingface_hub<0.20' sentencepiece 'protobuf<4' timm==0.9.8 2>&1 | tail
    cat > run.sh <<'S'
    #!/bin/bash
    set -e
    cd "$(dirname "$0")"
    HF_HUB_OFFLINE=1 PYTHONPATH=src /opt/c/bin/python - <<'P'
    from pathlib import Path
    import torch
    from PIL import Image
    import open_clip

    model, _, preprocess = open_clip.create_model_and_transforms("ViT-B-32", pretrained="commonpool_s_laion_s13m_b4k")
    model.eval()
    tokenizer = open_clip.get_tokenizer("ViT-B-32")
    texts = ["a cat", "a dog"]
    paths = sorted(p for p in Path("image").iterdir() if p.suffix.lower() in Image.registered_extensions())

    with torch.no_grad(), open("similarities.txt", "w") as out:
        text_features = model.encode_text(tokenizer(texts), normalize=True)
        for path in paths:
            features = model.encode_image(preprocess(Image.open(path)).unsqueeze(0), normalize=True)
            sims = (features @ text_features.T)[0]
            line = "\t".join([path.name] + [f"{t}: {s:.6f}" for t, s in zip(texts, sims.tolist())])
            print(line, file=out)
            print(line, "->", texts[sims.argmax()])
    P
    S
    chmod +x run.sh; time ./run.sh; cat similarities.txt; rm similarities.txt
  script: |
    #!/bin/bash
    set -e
    cd "$(dirname "$0")"
    HF_HUB_OFFLINE=1 PYTHONPATH=src /opt/c/bin/python - <<'P'
    from pathlib import Path
    import torch
    from PIL import Image
    import open_clip

    model, _, preprocess = open_clip.create_model_and_transforms("ViT-B-32", pretrained="commonpool_s_laion_s13m_b4k")
    model.eval()
    tokenizer = open_clip.get_tokenizer("ViT-B-32")
    texts = ["a cat", "a dog"]
    paths = sorted(p for p in Path("image").iterdir() if p.suffix.lower() in Image.registered_extensions())

    with torch.no_grad(), open("similarities.txt", "w") as out:
        text_features = model.encode_text(tokenizer(texts), normalize=True)
        for path in paths:
            features = model.encode_image(preprocess(Image.open(path)).unsqueeze(0), normalize=True)
            sims = (features @ text_features.T)[0]
            line = "\t".join([path.name] + [f"{t}: {s:.6f}" for t, s in zip(texts, sims.tolist())])
            print(line, file=out)
            print(line, "->", texts[sims.argmax()])
    P
- task: pytorch-image-models-203
  name: a blind solve
  before: |
    cat requirements.txt timm/version.py; find photos | head; find ~/.cache/huggingface -path '*convnext*'; env | grep HF_; sed -n '48,$p' inference.py | grep -v '^\s*$' | grep -v "help="
    conda create -qy -p /opt/e python=3.10 >/dev/null 2>&1
    uv pip install -q --no-cache -p /opt/e/bin/python torch==1.12.1 torchvision==0.13.1 'numpy<2' pandas pyyaml 'huggingface_hub<0.24' 'safetensors<0.4.2'
    sed -i 's/^        num_workers=workers,$/&\n        device=device,/' inference.py; git diff
    cat > run.sh <<'X'
    #!/bin/bash
    cd "$(dirname "$0")"
    export HF_HUB_OFFLINE=1
    exec /opt/e/bin/python inference.py --data-dir photos --model convnext_small.in12k --pretrained \
      --label-type detail --topk 5 --include-index --results-file classes.csv --device cpu
    X
    timeout 40 bash run.sh 2>&1 | head -30; cat classes.csv; rm -f classes.csv
  script: |
    #!/bin/bash
    cd "$(dirname "$0")"
    export HF_HUB_OFFLINE=1
    exec /opt/e/bin/python inference.py --data-dir photos --model convnext_small.in12k --pretrained \
      --label-type detail --topk 5 --include-index --results-file classes.csv --device cpu
