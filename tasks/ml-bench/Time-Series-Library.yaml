# Each row asks for one model to be trained and tested on one data set. Its sizes are open.
github_id: 8
stand_ins:
  script: stand-ins/Time-Series-Library.py
  outputs: dataset
  description: >-
    The repository's dataset/ folder has ETT-small, electricity, traffic, weather, m4, MSL, SMAP,
    EthanolConcentration, FaceDetection, PEMS-SF and SpokenArabicDigits.
shapes:
  trained:
    with: {asked: {}, sizes: ""}
    # The published references are too large for a CPU, or swap the epochs and the batch size.
    reference: >-
      {% if model == "MICN" %}sed -i "s/'cuda:0'/'cpu'/" models/MICN.py;{% endif %}
      python run.py --is_training 1 --model_id mine --num_workers 0 --d_model 16 --d_ff 16
      --task_name {{ task }} --model {{ model }} --data {{ data }} --root_path dataset/{{ folder }}
      {% for name, value in asked.items() %}--{{ name }} {{ value }} {% endfor %}{{ sizes }}
    unchecked: {model_id: it only names the run}
    arguments: "{{ dict(asked, data=data) }}"
    expect:
      entry: run.py
      options: "{{ dict(asked, task_name=task, model=model, data=data, root_path='dataset/' ~ folder) }}"
      progress: {function: "models/{{ model }}.py:Model.forward", times: 3}
      allow: {"*": anything}
rows:
  - id: 211
    digest: "1411086cae"
    shape: trained
    with: {task: classification, model: FEDformer, data: UEA, folder: FaceDetection,
      asked: &schedule {patience: 10, train_epochs: 16, batch_size: 100}}
  - id: 212
    digest: "f79b827256"
    shape: trained
    with: {task: classification, model: MICN, data: UEA, folder: SpokenArabicDigits, asked: *schedule, sizes: --c_out 13}
  - {id: 213, digest: "43ef7321f1", shape: trained, with: {task: classification, model: LightTS, data: UEA, folder: PEMS-SF}}
  - id: 214
    digest: "93b0237b86"
    shape: trained
    with: {task: classification, model: MICN, data: UEA, folder: EthanolConcentration, asked: *schedule, sizes: --c_out 3}
  - id: 228
    digest: "795ed35794"
    shape: trained
    with: {task: long_term_forecast, model: Crossformer, data: custom, folder: traffic,
      asked: {data_path: traffic.csv, pred_len: 720}, sizes: --enc_in 862 --n_heads 1 --batch_size 1}
  - id: 229
    digest: "746a7680d5"
    shape: trained
    with: {task: long_term_forecast, model: MICN, data: custom, folder: weather,
      asked: {data_path: weather.csv, pred_len: 720}, sizes: --enc_in 21 --dec_in 21 --c_out 21 --label_len 96}
  - id: 230
    digest: "6d0264349c"
    shape: trained
    with: {task: anomaly_detection, model: Crossformer, data: MSL, folder: MSL, sizes: --enc_in 55 --seq_len 100 --pred_len 0}
  - id: 231
    digest: "822ecad260"
    shape: trained
    with: {task: anomaly_detection, model: Autoformer, data: SMAP, folder: SMAP,
      asked: {anomaly_ratio: 1, train_epochs: 128, batch_size: 3}, sizes: --enc_in 25 --c_out 25 --pred_len 0}
  - id: 233
    digest: "52bc02f2ce"
    shape: trained
    with: {task: short_term_forecast, model: FEDformer, data: m4, folder: m4, asked: {seasonal_patterns: Weekly},
      sizes: &single --enc_in 1 --dec_in 1 --c_out 1 --loss SMAPE}
  - id: 234
    digest: "43cf8fc7c9"
    shape: trained
    with: {task: short_term_forecast, model: Crossformer, data: m4, folder: m4, asked: {seasonal_patterns: Daily}, sizes: *single}
  - id: 235
    digest: "3d852a8d84"
    shape: trained
    with: {task: short_term_forecast, model: Informer, data: m4, folder: m4, asked: {seasonal_patterns: Hourly}, sizes: *single}
  - id: 236
    digest: "e0b00359df"
    shape: trained
    with: {task: imputation, model: ETSformer, data: custom, folder: electricity,
      asked: {data_path: electricity.csv, mask_rate: 0.375, learning_rate: 0.001},
      sizes: --enc_in 321 --dec_in 321 --c_out 321 --d_layers 2 --label_len 0 --pred_len 0}
  - id: 237
    digest: "670338492d"
    shape: trained
    with: {task: imputation, model: Transformer, data: ETTm1, folder: ETT-small, asked: {data_path: ETTm1.csv, mask_rate: 0.25}}
  - id: 238
    digest: "b6e31204e8"
    shape: trained
    with: {task: imputation, model: TimesNet, data: ETTh1, folder: ETT-small, asked: {data_path: ETTh1.csv, mask_rate: 0.375},
      sizes: --label_len 0 --pred_len 0}
