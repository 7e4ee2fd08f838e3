# Most rows ask for pictures to be sorted with one model, and don't say into what.
github_id: 7
stand_ins:
  script: stand-ins/open_clip.py
  imports: stand-ins/generated.py
  outputs: /root/.cache/huggingface
  description: >-
    The hub's cache has weights for coca_ViT-B-32, convnext_base, convnext_large_d, convnext_xxlarge,
    EVA02-L-14, ViT-B-16, ViT-B-32 and ViT-g-14.
shapes:
  sorted:
    with: {folder: usr/image, kind: CLIP, texts: [a cat, a dog]}
    added: >-
      Write the cosine similarity of each picture in {{ folder }} with the texts "{{ texts[0] }}" and "{{ texts[1] }}"
      to similarities.txt, with a line for each picture.
    reason: the published reference looks for pictures that are not there, and downloads CIFAR-100
    inputs: {"{{ folder }}": images}
    limits: {grade_seconds: 300}
    reference: |
      import pathlib
      import numpy
      import open_clip
      import torch
      from PIL import Image
      model, prepare = open_clip.create_model_from_pretrained("{{ model }}", "{{ tag }}")
      paths = sorted(pathlib.Path("{{ folder }}").iterdir())
      pictures = torch.stack([prepare(Image.open(path)) for path in paths])
      with torch.no_grad():
          seen = model.eval().encode_image(pictures, normalize=True)
          read = model.encode_text(open_clip.tokenize({{ texts }}), normalize=True)
      numpy.savetxt("similarities.txt", seen @ read.T, "%.4f")
    expect:
      calls:
        - {function: open_clip.factory.create_model, with: {model_name: "{{ model }}"}}
        - {function: open_clip.factory.load_checkpoint, with: {checkpoint_path: {contains: "{{ cached }}"}}}
        - {function: "open_clip.model.{{ kind }}.encode_image"}
        - {function: "open_clip.model.{{ kind }}.encode_text"}
      files: similarities.txt
      results: {similarities.txt: {any_order: true, compare: true}}
      allow: {image: reordering, text: reordering, normalize: anything, require_pretrained: anything, pretrained: anything}
rows:
  - id: 181
    digest: "52a2db8de0"
    added: Print the description.
    unchecked: {argument3: the request spells it otherwise}
    reference: |
      import open_clip
      from PIL import Image
      model, prepare = open_clip.create_model_from_pretrained("coca_ViT-B-32", "mscoco_finetuned_laion2b_s13b_b90k")
      tokens = model.eval().generate(prepare(Image.open("cat.jpg"))[None])
      print(open_clip.decode(tokens[0, 1:-1]))
    expect:
      calls:
        - {function: open_clip.factory.create_model, with: {model_name: coca_ViT-B-32}}
        - {function: open_clip.factory.load_checkpoint, with: {checkpoint_path: {contains: mscoco_finetuned}}}
        - {function: open_clip.coca_model.CoCa.generate}
      results: {stdout: {}}
      allow: {require_pretrained: anything, pretrained: anything}
  - {id: 196, digest: "45c5f457a3", shape: sorted, with: {model: convnext_base, tag: laion400m_s13b_b51k, cached: laion400M}}
  - {id: 198, digest: "6052295fba", shape: sorted, with: {model: ViT-B-32, tag: commonpool_s_laion_s13m_b4k, cached: S.laion, folder: image}}
  - {id: 200, digest: "4dda5bcc8e", shape: sorted, with: {model: convnext_large_d, tag: laion2b_s26b_b102k_augreg, cached: convnext_large_d}}
  - {id: 201, digest: "b4d494479b", status: needs-download, reason: &hashed the library checks the hash of these weights}
  - {id: 202, digest: "51d9ec9e22", shape: sorted, with: {model: convnext_xxlarge, tag: laion2b_s34b_b82k_augreg_rewind, cached: augreg-rewind,
    texts: &described [A cat was driving on the road, A brown dog was lying on the ground]}}
  - {id: 205, digest: "0e28efefd5", shape: sorted, with: {model: ViT-B-32, tag: commonpool_s_text_s13m_b4k, cached: S.text}}
  - {id: 207, digest: "90652b8e51", shape: sorted,
    with: {model: EVA02-L-14, tag: merged2b_s4b_b131k, cached: merged2b, kind: CustomTextCLIP, texts: *described}}
  - {id: 208, digest: "ba71e8372e", shape: sorted, with: {model: ViT-g-14, tag: laion2b_s34b_b88k, cached: ViT-g-14}}
  - {id: 209, digest: "70f4309e28", status: needs-download, reason: *hashed}
  - {id: 210, digest: "82e1db2d17", shape: sorted, with: {model: ViT-B-16, tag: laion2b_s34b_b88k, cached: ViT-B-16}}
