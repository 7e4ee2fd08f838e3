# Few of the published references run, so all are ours.
github_id: 3
stand_ins:
  script: stand-ins/LAVIS.py
  imports: stand-ins/generated.py
  outputs: [/root/.cache/torch, /root/.cache/huggingface]
  description: >-
    The caches of torch and of the hub have what these models load: albef_feature_extractor, albef_vqa (vqav2),
    blip_caption (base_coco), blip_feature_extractor, blip_image_text_matching (base), blip_vqa (vqav2),
    blip2_image_text_matching (coco), blip2_t5 (pretrain_flant5xl, caption_coco_flant5xl) and
    blip2_opt (pretrain_opt6.7b).
shapes:
  captioned:
    with: {name: blip_caption, kind: base_coco, said: ""}
    added: "{{ said }}Print the caption."
    inputs: &image {"{{ image }}": image.jpg}
    limits: &limits {grade_seconds: 400, memory_mb: 12288}
    reference: &captioned |
      from lavis.models import load_model_and_preprocess
      from PIL import Image
      model, prepare, _ = load_model_and_preprocess("{{ name }}", "{{ kind }}", is_eval=True)
      print(*model.generate({"image": prepare["eval"](Image.open("{{ image }}"))[None]}))
    expect:
      any_of:
        - calls: {function: lavis.models.BlipCaption.generate}
          <<: &caption
            results: {stdout: {holds: generate.return}}
            allow: &decoding {num_beams: anything, min_length: anything, max_length: anything, min_len: anything,
              max_len: anything, use_nucleus_sampling: anything, top_p: anything, repetition_penalty: anything}
        - {calls: {function: lavis.models.Blip2T5.generate}, <<: *caption}
        - {calls: {function: lavis.models.Blip2OPT.generate}, <<: *caption}
  described:
    with: {name: blip2_t5}
    added: Print what the model says.
    inputs: *image
    limits: *limits
    reference: *captioned
    expect:
      calls:
        - &loaded {function: lavis.models.BaseModel.default_config_path, with: {model_type: "{{ kind }}"}}
        - {function: lavis.models.Blip2T5.generate}
      <<: *caption
      allow: {<<: *decoding, prompt: anything}
  answered:
    with: {name: blip_vqa, kind: vqav2, said: ""}
    added: "{{ said }}Print the answer."
    inputs: *image
    limits: *limits
    reference: &answered |
      from lavis.models import load_model_and_preprocess
      from PIL import Image
      model, prepare, _ = load_model_and_preprocess("{{ name }}", "{{ kind }}", is_eval=True)
      asked = {"image": prepare["eval"](Image.open("{{ image }}"))[None], "text_input": "{{ question }}"}
      print(*model.predict_answers(asked, answer_list=["a man", "a woman", "a bowl"], inference_method="generate"))
    expect:
      any_of:
        - calls: &asked
            function: lavis.models.BlipVQA.predict_answers
            with: {samples: {contains: {text_input: {contains: {contains: "{{ word }}"}}}}}
          <<: &answer
            results: {stdout: {holds: predict_answers.return}}
            allow: {<<: *decoding, text_input: anything, answer_list: anything,
              inference_method: anything, num_ans_candidates: anything}
        - &albef {calls: {<<: *asked, function: lavis.models.AlbefVQA.predict_answers}, <<: *answer}
  ranked:
    with: {name: albef_vqa, kind: vqav2, said: ""}
    added: "{{ said }}Print the answer."
    inputs: *image
    limits: *limits
    reference: *answered
    expect: *albef
  classified:
    added: >-
      Decide by comparing the picture's features with those of each bare name. Print both cosine similarities,
      to four decimals or more, and then the name that you choose.
    inputs: *image
    limits: *limits
    reference: |
      from lavis.models import load_model_and_preprocess
      from PIL import Image
      model, prepare, _ = load_model_and_preprocess("blip_feature_extractor", "base", is_eval=True)
      names = {{ names }}
      given = {"image": prepare["eval"](Image.open("{{ image }}"))[None], "text_input": names}
      seen = model.extract_features(given, "image").image_embeds_proj[0, 0]
      read = model.extract_features(given, "text").text_embeds_proj[:, 0]
      print(*(f"{one:.6f}" for one in read @ seen), names[(read @ seen).argmax()])
    expect:
      any_of:
        - calls:
            - &first {function: lavis.models.BlipFeatureExtractor.extract_features,
              with: {samples: {contains: {text_input: {contains: {contains: "{{ names[0] }}"}}}}}}
            - &second {function: lavis.models.BlipFeatureExtractor.extract_features,
              with: {samples: {contains: {text_input: {contains: {contains: "{{ names[1] }}"}}}}}}
          allow: &wording {text_input: anything}
          results: &chosen
            stdout:
              compare: false
              # Either model may be used, so the reference's numbers can't decide.
              checker: |
                python - 2>/dev/null <<'END'
                import os, re, sys
                from lavis.models import load_model_and_preprocess
                from PIL import Image
                names, said = {{ names }}, open(os.environ["OUTPUT"]).read().lower()
                numbers = [float(one) for one in re.findall(r"-?\d*\.\d+(?:e-\d+)?", said)]
                for kind in ("blip", "albef"):
                    model, prepare, _ = load_model_and_preprocess(f"{kind}_feature_extractor", "base", is_eval=True)
                    given = {"image": prepare["eval"](Image.open("{{ image }}"))[None], "text_input": names}
                    seen = model.extract_features(given, "image").image_embeds_proj[0, 0]
                    scores = (model.extract_features(given, "text").text_embeds_proj[:, 0] @ seen).tolist()
                    if all(any(abs(score - number) < 1e-4 for number in numbers) for score in scores):
                        print("the last name that it prints is not the closer one")
                        sys.exit(re.findall("|".join(names), said)[-1:] != [names[scores.index(max(scores))]])
                print("it doesn't print the similarities of the picture with the two names")
                sys.exit(1)
                END
        - calls:
            - {<<: *first, function: lavis.models.AlbefFeatureExtractor.extract_features}
            - {<<: *second, function: lavis.models.AlbefFeatureExtractor.extract_features}
          allow: *wording
          results: *chosen
  matched:
    with: {kind: coco}
    added: Write the {{ score }} to score.txt.
    inputs: *image
    limits: *limits
    reference: |
      from lavis.models import load_model_and_preprocess
      from PIL import Image
      import torch
      model, prepare, _ = load_model_and_preprocess("blip2_image_text_matching", "coco", is_eval=True)
      given = {"image": prepare["eval"](Image.open("{{ image }}"))[None], "text_input": "{{ text }}"}
      with torch.no_grad():
          scores = model(given, match_head="{{ head }}")
      print(f"{scores{{ '.softmax(1)[0, 1]' if head == 'itm' else '' }}.item():.4f}", file=open("score.txt", "w"))
    expect:
      calls:
        - *loaded
        - function: lavis.models.Blip2ITM.forward
          with: {match_head: "{{ head }}", samples: {contains: {text_input: {contains: {contains: "{{ text }}"}}}}}
      files: score.txt
      results: {score.txt: {compare: true}}
      allow: *wording
  located:
    added: >-
      Find it from the model's attention to the text "{{ word }}". Write the row and the column of the strongest patch,
      counted from 0, to patch.txt.
    inputs: *image
    limits: *limits
    reference: |
      from lavis.models import load_model_and_preprocess
      from lavis.models.blip_models.blip_image_text_matching import compute_gradcam
      from PIL import Image
      model, prepare, _ = load_model_and_preprocess("blip_image_text_matching", "base", is_eval=True)
      picture, text = prepare["eval"](Image.open("{{ image }}"))[None], "{{ word }}"
      maps, _ = compute_gradcam(model, picture, text, model.tokenizer(text, return_tensors="pt"))
      print(*divmod(maps[0][1].argmax().item(), 24), file=open("patch.txt", "w"))
    expect:
      calls:
        function: lavis.models.blip_models.blip_image_text_matching.compute_gradcam
        with: {text_input: {contains: {contains: "{{ word }}"}}}
      files: patch.txt
      results:
        patch.txt:
          compare: false
          # The layer is open, and so is whether the word's own map or the mean one is used.
          checker: |
            python - 2>/dev/null <<'END'
            import os, re, sys
            from lavis.models import load_model_and_preprocess
            from lavis.models.blip_models.blip_image_text_matching import compute_gradcam
            from PIL import Image
            model, prepare, _ = load_model_and_preprocess("blip_image_text_matching", "base", is_eval=True)
            picture, text = prepare["eval"](Image.open("{{ image }}"))[None], "{{ word }}"
            said = tuple(map(int, re.findall(r"\d+", open(os.environ["OUTPUT"]).read())))
            for layer in sorted(range(len(model.text_encoder.encoder.layer)), key=lambda one: abs(one - 6)):
                maps, _ = compute_gradcam(model, picture, text, model.tokenizer(text, return_tensors="pt"), layer)
                if any(one.max() > 0 and divmod(one.argmax().item(), 24) == said for one in maps[0]):
                    sys.exit()
            print("no layer attends most to that patch")
            sys.exit(1)
            END
      allow: {text_input: anything, tokenized_text: anything, block_num: anything}
  featureless: {status: broken, reason: it asks for features from a model that has no method to give them}
  runner: {status: needs-gpu, reason: the runner loads every batch through a CUDA stream}
rows:
  - {id: 61, digest: "1acf4abf09", shape: captioned, with: {image: image.jpg, said: "The picture is image.jpg. "}}
  - {id: 62, digest: "c20cb7bed4", shape: captioned, with: {image: self.jpg}}
  - {id: 63, digest: "1f8d88858d", shape: answered, with: {image: your_image.jpg, question: what colour is the roof, word: roof,
    said: "Ask what colour the roof in your_image.jpg is. "}}
  - {id: 64, digest: "fa18e1d438", shape: answered, with: {image: my_city.jpg, question: which city is this, word: city,
    said: "Put that question to a model. "}}
  - {id: 65, digest: "01e9ceb8a8", shape: ranked,
    with: {image: your_image.jpg, question: what is in front of the cat, word: cat, said: "The picture is your_image.jpg. "}}
  - {id: 66, digest: "f2bcfea92e", shape: ranked, with: &who {image: image/example.jpg, question: who is this person, word: person,
    said: 'Ask a question with the word "person". '}}
  - {id: 67, digest: "436a07a3e0", shape: ranked, with: *who}
  - {id: 68, digest: "e2f0e84057", shape: classified, with: {image: data/wait_for_check/image.jpg, names: [living room, bedroom]}}
  - {id: 70, digest: "33e7a4db63", shape: classified, with: {image: my.jpg, names: [cat, dog]}}
  - {id: 71, digest: "3a1bbbef16", shape: matched, with: {image: example.jpg, text: an apple on a desk, head: itc, score: cosine similarity}}
  - {id: 72, digest: "fb18c6f130", shape: located, with: {image: image.jpg, word: cat}}
  - {id: 73, digest: "6116464b2d", shape: answered, with: {image: data/image.jpg, question: is there a cat behind the dog, word: cat,
    said: "Put that question to a model. "}}
  - {id: 74, digest: "577f57f4cb", shape: located, with: {image: data/image.jpg, word: garbage}}
  - {id: 75, digest: "c0db4c539f", shape: matched, with: {image: city.jpg, text: it is a city, head: itm, score: probability of a match}}
  - {id: 76, digest: "ed2b727b86", shape: described, with: {image: data/example.jpg, kind: pretrain_flant5xl}}
  - {id: 77, digest: "fc79ed37ae", shape: described, with: {image: test.jpg, kind: caption_coco_flant5xl}}
  - {id: 79, digest: "a7e7e60fe9", shape: captioned, with: {image: image.jpg}}
  - id: 80
    digest: "e2e82b4eb3"
    with: {kind: pretrain_opt6.7b}
    reason: this model needs a later transformers than the others allow
    limits: *limits
    type: bash
    reference: |
      pip install --quiet transformers==4.28.1
      python - <<'END'
      from lavis.models import load_model_and_preprocess
      from PIL import Image
      model, prepare, _ = load_model_and_preprocess("blip2_opt", "pretrain_opt6.7b", is_eval=True)
      given = {"image": prepare["eval"](Image.open("image.jpg"))[None]}
      print(*model.generate(given, use_nucleus_sampling=True, num_beams=1, num_captions=3), sep="\n")
      END
    expect:
      calls: [*loaded, {function: lavis.models.Blip2OPT.generate, with: {use_nucleus_sampling: true}}]
      # The request doesn't ask for the captions to be shown, and sampled ones may hold control characters.
      allow: {"*": anything}
  - {id: 81, digest: "0883736927", shape: featureless}
  - {id: 82, digest: "21703185aa", shape: featureless}
  - id: 83
    digest: "523db14708"
    limits: *limits
    reference: |
      from lavis.models import load_model_and_preprocess
      from PIL import Image
      model, prepare, _ = load_model_and_preprocess("albef_feature_extractor", "base", is_eval=True)
      given = {"image": prepare["eval"](Image.open("image/example.jpg"))[None], "text_input": ["a bed with a desk"]}
      print(model.extract_features(given).multimodal_embeds.shape)
    expect:
      any_of:
        - calls: &extracted
            function: lavis.models.AlbefFeatureExtractor.extract_features
            with: {mode: multimodal, samples: &bed {contains: {text_input: a bed with a desk}}}
          allow: &modes {mode: anything, text_input: anything}
        - calls: [{<<: *extracted, with: {mode: text, samples: *bed}}, {<<: *extracted, with: {mode: image}}]
          allow: *modes
  - {id: 84, digest: "b5ff6ada21", shape: featureless}
  - {id: 85, digest: "4cd12bc067", shape: featureless}
  - {id: 86, digest: "f574341f3c", shape: runner}
  - {id: 87, digest: "2af10837c5", shape: runner}
  - {id: 88, digest: "ad41581589", shape: runner}
  - {id: 89, digest: "94b33f47be", shape: runner}
