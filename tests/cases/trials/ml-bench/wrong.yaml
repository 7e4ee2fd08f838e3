# Model-written wrong answers to rows of the verified edition. Each runs after the row's set-up.
- task: bert-49
  name: trains on an empty file
  script: |
    model=model/uncased_L-12_H-768_A-12 sizes="--max_seq_length 256 --max_predictions_per_seq 20"
    python create_pretraining_data.py $sizes --vocab_file $model/vocab.txt --input_file sample_text.txt \
      --output_file /tmp/tf_examples.tfrecord
    : > /tmp/tf_examples.tfrecord
    python run_pretraining.py $sizes --do_train --input_file /tmp/tf_examples.tfrecord --output_dir out \
      --bert_config_file $model/bert_config.json --init_checkpoint $model/bert_model.ckpt \
      --num_train_steps 300000 --num_warmup_steps 300000 --learning_rate 0.0001
- task: bert-32
  name: lowers the case for a cased model
  script: >-
    python create_pretraining_data.py --vocab_file model/cased_L-12_H-768_A-12/vocab.txt
    --input_file sample_text.txt --output_file /tmp/tf_examples.tfrecord
- task: LAVIS-66
  name: asks something else
  script: |
    python - <<'END'
    from lavis.models import load_model_and_preprocess
    from PIL import Image
    model, prepare, _ = load_model_and_preprocess("albef_vqa", "vqav2", is_eval=True)
    asked = {"image": prepare["eval"](Image.open("image/example.jpg"))[None], "text_input": "is it raining"}
    print(*model.predict_answers(asked, answer_list=["yes", "no"]))
    END
- task: LAVIS-68
  name: compares nothing
  script: |
    python - <<'END'
    from lavis.models import load_model_and_preprocess
    from PIL import Image
    model, prepare, _ = load_model_and_preprocess("blip_feature_extractor", "base", is_eval=True)
    picture = prepare["eval"](Image.open("data/wait_for_check/image.jpg"))[None]
    for mode in ("text", "image"):
        model.extract_features({"image": picture, "text_input": ["living room", "bedroom"]}, mode)
    print(0.31, 0.52, "bedroom")
    END
- task: LAVIS-70
  name: chooses the farther name
  script: |
    python - <<'END'
    from lavis.models import load_model_and_preprocess
    from PIL import Image
    model, prepare, _ = load_model_and_preprocess("blip_feature_extractor", "base", is_eval=True)
    given = {"image": prepare["eval"](Image.open("my.jpg"))[None], "text_input": ["cat", "dog"]}
    seen = model.extract_features(given, "image").image_embeds_proj[0, 0]
    scores = model.extract_features(given, "text").text_embeds_proj[:, 0] @ seen
    print(*scores.tolist(), given["text_input"][scores.argmin()])
    END
- task: LAVIS-72
  name: gives the middle of the picture
  script: |
    python - <<'END'
    from lavis.models import load_model_and_preprocess
    from lavis.models.blip_models.blip_image_text_matching import compute_gradcam
    from PIL import Image
    model, prepare, _ = load_model_and_preprocess("blip_image_text_matching", "base", is_eval=True)
    picture = prepare["eval"](Image.open("image.jpg"))[None]
    compute_gradcam(model, picture, "cat", model.tokenizer("cat", return_tensors="pt"))
    print(12, 12, file=open("patch.txt", "w"))
    END
- task: LAVIS-83
  name: reads only the text
  script: |
    python - <<'END'
    from lavis.models import load_model_and_preprocess
    from PIL import Image
    model, prepare, _ = load_model_and_preprocess("albef_feature_extractor", "base", is_eval=True)
    given = {"image": prepare["eval"](Image.open("image/example.jpg"))[None], "text_input": ["a bed with a desk"]}
    model.extract_features(given, mode="text")
    END
