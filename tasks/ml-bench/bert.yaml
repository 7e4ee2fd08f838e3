github_id: 2
stand_ins:
  script: stand-ins/bert.py
  outputs: [model, data]
  description: >-
    The repository's model/ folder has the released checkpoints, each in a folder of its usual name.
    MRPC is in data/glue_data/, and SQuAD 1.1 and 2.0 are in data/squad/.
shapes:
  examples:
    added: Only make the data. Use sample_text.txt as the corpus, and write the data to /tmp/tf_examples.tfrecord.
    unchecked: {num_train_steps: the program that makes the data has no such option}
    # The published references lower the case for cased models too.
    reference: >-
      python create_pretraining_data.py --vocab_file model/{{ model }}/vocab.txt --do_lower_case={{ "uncased" in model }}
      --masked_lm_prob {{ share }} --max_predictions_per_seq {{ masks }} --max_seq_length {{ length }}
      --output_file /tmp/tf_examples.tfrecord --input_file sample_text.txt
    expect:
      entry: create_pretraining_data.py
      options:
        <<: &corpus
          input_file: sample_text.txt
          vocab_file: model/{{ model }}/vocab.txt
          do_lower_case: &lower "{{ 'uncased' in model }}"
          max_seq_length: "{{ length }}"
          max_predictions_per_seq: "{{ masks }}"
        masked_lm_prob: "{{ share }}"
      calls: &made
        - {function: create_pretraining_data.create_instances_from_document}
        - {function: create_pretraining_data.write_instance_to_example_files}
      files: /tmp/tf_examples.tfrecord
      # A seed changes how many instances there are.
      allow: &masking {dupe_factor: anything, do_whole_word_mask: anything, instances: anything, all_documents: reordering}
  pretraining:
    reason: the published reference reads data that nothing makes, and has a shorter warm-up than is asked for
    added: >-
      Start from that model's checkpoint, with sample_text.txt as the corpus. Have the script make the training data too,
      as /tmp/tf_examples.tfrecord, and let the training print its log.
    with: {batch: null}
    arguments: {model: "{{ model }}", num_warmup_steps: "{{ steps }}"}
    reference: |
      sizes="--max_seq_length {{ length }} --max_predictions_per_seq {{ masks }}"
      python create_pretraining_data.py $sizes --vocab_file model/{{ model }}/vocab.txt \
        --input_file sample_text.txt --output_file /tmp/tf_examples.tfrecord --do_lower_case={{ "uncased" in model }}
      python run_pretraining.py $sizes --do_train --input_file /tmp/tf_examples.tfrecord --output_dir pretrained \
        --bert_config_file model/{{ model }}/bert_config.json --init_checkpoint model/{{ model }}/bert_model.ckpt \
        --num_train_steps {{ steps }} --num_warmup_steps {{ steps }} --learning_rate {{ rate }} --train_batch_size {{ batch or 32 }}
    expect:
      - entry: create_pretraining_data.py
        options: {<<: *corpus, output_file: /tmp/tf_examples.tfrecord}
        calls: *made
        allow: *masking
      - entry: run_pretraining.py
        options: >-
          {{ dict({"train_batch_size": batch} if batch else {}, input_file="/tmp/tf_examples.tfrecord",
          bert_config_file="model/" ~ model ~ "/bert_config.json",
          init_checkpoint={"contains": "/" ~ model ~ "/bert_model.ckpt"},
          max_seq_length=length, max_predictions_per_seq=masks,
          num_train_steps=steps, num_warmup_steps=steps, learning_rate=rate) }}
        # TensorFlow takes the steps without calling the repository.
        progress: {function: optimization.create_optimizer, prints: examples/sec}
        allow: {do_eval: anything, eval_batch_size: anything, max_eval_steps: anything, train_batch_size: anything,
          save_checkpoints_steps: anything, input_file: anything, input_files: anything}
  squad:
    added: Predict on the dev set with that checkpoint as it is, and use {{ out }} as the output folder.
    arguments: {model: "{{ model }}", version: "{{ version }}"}
    reference: >-
      python run_squad.py --do_predict --predict_file data/squad/dev-v{{ version }}.json --output_dir {{ out }}
      --null_score_diff_threshold={{ threshold }} --version_2_with_negative={{ version == "2.0" }}
      --vocab_file model/{{ model }}/vocab.txt --do_lower_case={{ "uncased" in model }}
      --bert_config_file model/{{ model }}/bert_config.json --init_checkpoint model/{{ model }}/bert_model.ckpt
    expect:
      entry: run_squad.py
      options:
        <<: &model
          vocab_file: model/{{ model }}/vocab.txt
          bert_config_file: model/{{ model }}/bert_config.json
          init_checkpoint: {contains: "/{{ model }}/bert_model.ckpt"}
          do_lower_case: *lower
        predict_file: data/squad/dev-v{{ version }}.json
        null_score_diff_threshold: "{{ threshold }}"
        version_2_with_negative: "{{ version == '2.0' }}"
      calls: {function: run_squad.write_predictions}
      files: "{{ out }}/predictions.json"
      allow: {max_seq_length: anything, doc_stride: anything, predict_batch_size: anything}
rows:
  - {id: 31, digest: "39c9699def", shape: pretraining,
    with: {model: wwm_cased_L-24_H-1024_A-16, length: 512, masks: 20, steps: 300000, rate: 0.00001, batch: 32}}
  - {id: 32, digest: "f5077581e3", shape: examples, with: {model: cased_L-12_H-768_A-12, length: 128, masks: 20, share: 0.15}}
  - id: 33
    digest: "d7941163d6"
    with: {model: cased_L-12_H-768_A-12}
    reason: the published reference lacks a required option
    arguments: {model: "{{ model }}"}
    reference: >-
      python run_classifier.py --do_train --task_name MRPC --data_dir data/glue_data/MRPC --train_batch_size 16
      --output_dir tuned --vocab_file model/{{ model }}/vocab.txt --do_lower_case=False
      --bert_config_file model/{{ model }}/bert_config.json --init_checkpoint model/{{ model }}/bert_model.ckpt
    expect:
      entry: run_classifier.py
      options: {<<: *model, data_dir: data/glue_data/MRPC, train_batch_size: 16}
      calls: [{function: run_classifier.MrpcProcessor.get_train_examples}, {function: optimization.create_optimizer}]
      allow: {do_eval: anything, do_predict: anything, max_seq_length: anything, learning_rate: anything,
        num_train_epochs: anything, task_name: anything}
  - {id: 34, digest: "53883261a1", shape: examples, with: {model: multi_cased_L-12_H-768_A-12, length: 512, masks: 30, share: 0.15}}
  - {id: 35, digest: "716fbf448f", shape: examples, with: {model: uncased_L-12_H-768_A-12, length: 128, masks: 30, share: 0.15}}
  - {id: 37, digest: "01834717d3", shape: pretraining,
    with: {model: uncased_L-24_H-1024_A-16, length: 512, masks: 30, steps: 10000, rate: 0.0001, batch: 32}}
  - {id: 39, digest: "52db8661b6", shape: examples, with: {model: uncased_L-24_H-1024_A-16, length: 128, masks: 20, share: 0.15}}
  - {id: 40, digest: "b1ba142cec", shape: squad, with: {model: uncased_L-12_H-768_A-12, version: "2.0", threshold: -1.0, out: .}}
  - {id: 41, digest: "cfaa4706ed", shape: pretraining,
    with: {model: cased_L-12_H-768_A-12, length: 512, masks: 20, steps: 300000, rate: 0.0001, batch: 32}}
  - {id: 42, digest: "8aa1e2636e", shape: pretraining,
    with: {model: multi_cased_L-12_H-768_A-12, length: 512, masks: 20, steps: 10000, rate: 0.00001, batch: 64}}
  - {id: 43, digest: "1a00d13cb9", shape: pretraining,
    with: {model: cased_L-24_H-1024_A-16, length: 512, masks: 30, steps: 10000, rate: 0.0001, batch: 64}}
  - {id: 45, digest: "942ece7155", shape: pretraining,
    with: {model: wwm_uncased_L-24_H-1024_A-16, length: 512, masks: 20, steps: 10000, rate: 0.0005, batch: 32}}
  - {id: 46, digest: "68ec1dd2fb", shape: pretraining,
    with: {model: uncased_L-24_H-1024_A-16, length: 256, masks: 30, steps: 300000, rate: 0.00001, batch: 64}}
  - {id: 47, digest: "d4968c9155", shape: pretraining,
    with: {model: multi_cased_L-12_H-768_A-12, length: 256, masks: 20, steps: 10000, rate: 0.0005, batch: 64}}
  - {id: 48, digest: "9c0da11ebc", shape: pretraining,
    with: {model: wwm_cased_L-24_H-1024_A-16, length: 256, masks: 30, steps: 300000, rate: 0.00001}}
  - {id: 49, digest: "bea4666a61", shape: pretraining,
    with: {model: uncased_L-12_H-768_A-12, length: 256, masks: 20, steps: 300000, rate: 0.0001, batch: 32}}
  - {id: 52, digest: "2a3dc99fd4", shape: examples, with: {model: cased_L-12_H-768_A-12, length: 128, masks: 30, share: 0.1}}
  - {id: 53, digest: "89ace7fc3e", shape: pretraining,
    with: {model: uncased_L-12_H-768_A-12, length: 512, masks: 30, steps: 300000, rate: 0.0001, batch: 32}}
  - {id: 54, digest: "540a48b25e", shape: squad, with: {model: wwm_cased_L-24_H-1024_A-16, version: "1.1", threshold: -5.0, out: answers}}
  - {id: 56, digest: "73596ef0ec", shape: pretraining,
    with: {model: wwm_uncased_L-24_H-1024_A-16, length: 512, masks: 20, steps: 10000, rate: 0.0001, batch: 64}}
  - {id: 59, digest: "eab355ee45", shape: pretraining,
    with: {model: cased_L-12_H-768_A-12, length: 256, masks: 20, steps: 10000, rate: 0.0005, batch: 64}}
  - {id: 60, digest: "d3851aa87a", shape: squad, with: {model: uncased_L-24_H-1024_A-16, version: "2.0", threshold: -2.0, out: answers}}
