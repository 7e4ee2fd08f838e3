github_id: 15
stand_ins:
  script: stand-ins/Grounded-Segment-Anything.py
  imports: stand-ins/generated.py
  outputs: [segment_anything/model, GroundingDINO/model, groundingdino_swint_ogc.pth, /root/.cache/huggingface]
  description: >-
    The three checkpoints of Segment Anything are in segment_anything/model/. Grounding DINO's is at the top
    of the repository and in GroundingDINO/model/, and bert-base-uncased is in the hub's cache.
shapes:
  masked:
    reason: &misnamed the request names a JSON file as the picture
    added: The picture is really {{ image }}. There is no GPU, so use the ViT-B model, with 4 points on each side.
    arguments: {model_type: vit_b, points_per_side: 4}
    limits: {grade_seconds: 300}
    reference: >-
      python scripts/amg.py --device cpu --model-type vit_b --checkpoint model/sam_vit_b_01ec64.pth
      --points-per-side 4 --input {{ image }} --output {{ out }}
    expect:
      entry: scripts/amg.py
      options: {input: "{{ image }}", model_type: vit_b, points_per_side: 4}
      calls: {function: "segment_anything/automatic_mask_generator.py:SamAutomaticMaskGenerator.generate"}
      files: "{{ out }}"
      allow: {points_per_batch: anything}
  drawn:
    reason: *misnamed
    added: The picture is really {{ image }}.
    inputs: {"{{ image }}": image.jpg}
    limits: {grade_seconds: 300}
    reference: >-
      python demo/inference_on_a_image.py --cpu-only --text_prompt "{{ text }}" --image_path {{ image }} --output_dir {{ out }}
      --config_file model/GroundingDINO_SwinT_OGC.py --checkpoint_path model/groundingdino_swint_ogc.pth
    expect:
      entry: demo/inference_on_a_image.py
      options: {image_path: "{{ image }}", text_prompt: {one_of: ["{{ text }}", "{{ text }}."]}}
      calls: {function: "demo/inference_on_a_image.py:get_grounding_output"}
      files: "{{ out }}/pred.jpg"
      allow: &thresholds {box_threshold: anything, text_threshold: anything, cpu_only: anything}
  grounded:
    reason: the published reference needs a GPU, though none is asked for
    added: Save the picture with its boxes as boxes.jpg.
    limits: {grade_seconds: 300}
    reference: |
      import cv2
      from groundingdino.util import inference
      config = "GroundingDINO/groundingdino/config/GroundingDINO_SwinT_OGC.py"
      model = inference.load_model(config, "groundingdino_swint_ogc.pth", "cpu")
      picture, tensor = inference.load_image("{{ image }}")
      found = inference.predict(model, tensor, "{{ text }}.", 0.35, 0.25, "cpu")
      cv2.imwrite("boxes.jpg", inference.annotate(picture, *found))
    expect:
      calls:
        function: "GroundingDINO/groundingdino/models/GroundingDINO/groundingdino.py:GroundingDINO.forward"
        with: {captions: ["{{ text }}."]}
      watch: "GroundingDINO/groundingdino/util/inference.py:annotate"
      files: boxes.jpg
      allow: *thresholds
rows:
  - {id: 261, digest: "f12a64838d", shape: masked, with: {image: pic3/pic3.jpg, out: output_pic3/picture3}}
  - {id: 262, digest: "1af71cf39b", shape: masked, with: {image: picture/my_cat_mi.jpg, out: output_pic/mask_cat_mi_extract}}
  - {id: 263, digest: "84978bb1fe", shape: drawn, with: {image: .asset/human.jpg, out: output/human_1, text: all people}}
  - {id: 264, digest: "8c20adaf8b", shape: drawn, with: {image: .asset/cat.jpg, out: output/cat2002, text: right ear of cat}}
  - {id: 265, digest: "b5a5ccb0a7", shape: drawn, with: {image: .asset/moon1.jpg, out: output/moon10, text: moon in pool}}
  - {id: 266, digest: "823a3e4073", shape: grounded, with: {image: pathtoimage.jpg, text: all flowers}}
  - {id: 267, digest: "8c3f56a673", shape: drawn, with: {image: .asset/dog.jpg, out: output/output_dog, text: right ear of dog}}
  - {id: 268, digest: "7f33d2ad3d", shape: grounded, with: {image: image/dogs.jpg, text: all dogs}}
  - {id: 269, digest: "a96f9f788c", shape: masked, with: {image: pic2/picture2.jpg, out: output_pic2/picture2}}
  - {id: 270, digest: "e872eab89e", shape: grounded, with: {image: image/tree.jpg, text: all trees}}
  - {id: 271, digest: "2ec6148aa5", shape: masked, with: {image: picture/my_cat.jpg, out: output_pic/mask_cat}}
  - {id: 272, digest: "2c15b590e3", shape: drawn, with: {image: .asset/moon.jpg, out: output/moon1, text: moon in sky}}
  - {id: 273, digest: "ffb0a65344", shape: grounded, with: {image: image/cats.jpg, text: all cats}}
  - {id: 274, digest: "f29af2cdd7", shape: masked, with: {image: pic/picture1.jpg, out: output_pic/picture1}}
  - {id: 275, digest: "99257f8bba", shape: grounded, with: {image: image/0.jpg, text: all animals}}
  - {id: 276, digest: "f07cf6c7d7", shape: grounded, with: {image: picture/my_cat_mi.jpg, text: cats}}
  - {id: 277, digest: "27b26fdecc", shape: drawn, with: {image: .asset/animals.jpg, out: output/output_animals, text: all animals}}
  - {id: 278, digest: "a193ffaaab", shape: masked, with: {image: picture/my_pic3.jpg, out: output_pic/picture_mine}}
  - {id: 279, digest: "915c354d9a", shape: grounded, with: {image: picture/my_dog.jpg, text: dogs}}
  - {id: 280, digest: "94f36682bb", shape: grounded, with: {image: image/image.jpg, text: all doors}}
