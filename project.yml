title: "spacy-defx"
description: "Train `symbol_definer` and `nested_terms` on one encoder. See docs/training.md."

vars:
  encoder: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"  # a Hugging Face name, or a folder
  gpu: -1  # a GPU's number, or -1 for the CPU
  corpus: "assets/own"  # your labelled file or folder, which joins stage 2
  origin: "https://raw.githubusercontent.com"  # where `fetch` gets the public corpora: this, or a local folder
  index: ""  # where `manuals` gets its packages: a package index's address, or "" for PyPI
  layers: 9  # keep the encoder's lowest layers; 0 keeps all
  vocabulary: 56000  # keep this many pieces of a SentencePiece vocabulary; 0 keeps all
  stage1_steps: 451
  stage2_steps: 2801
  stage3_steps: 301
  stage1_eval: 150
  stage2_eval: 350
  teacher: "deepset/roberta-base-squad2"  # for `rebuild`, as are the next three
  teacher1_steps: 301
  teacher2_steps: 601
  student_steps: 9000
  limit: 0  # for a trial run, keep only this many sentences of each corpus

directories: ["assets", "configs", "corpus", "training", "metrics", "packages"]

workflows:
  all: [convert, encoder, train-stage1, train-stage2, train-stage3, calibrate, evaluate, package]
  rebuild:
    [fetch, manuals, convert, teacher-stage1, teacher-stage2, distil, encoder, train-stage1, train-stage2, train-stage3, train-student, evaluate, bundle]
  paper: [paper-splits, paper-stage1, paper-stage2]

commands:
  - name: fetch
    help: "Download or copy the public corpora, and check their checksums"
    script: ['python -m spacy_defx.training fetch assets "${vars.origin}"']

  - name: manuals
    help: "Download the Python packages whose documentation we have labelled, and check their checksums"
    script: ['python -m spacy_defx.training manuals assets "--index=${vars.index}"']

  - name: convert
    help: "Write the corpora of every stage"
    script: ['python -m spacy_defx.training convert assets "${vars.corpus}" corpus --limit ${vars.limit}']
    deps: ["assets", "${vars.corpus}"]
    outputs: ["corpus/stage1", "corpus/stage2", "corpus/stage3", "corpus/teacher", "corpus/student", "corpus/test"]

  - name: encoder
    help: "Download the encoder and cut it to size"
    script:
      - >-
        python -m spacy_defx.training encoder "${vars.encoder}" corpus training/encoder
        --layers ${vars.layers} --vocabulary ${vars.vocabulary}
    deps: ["corpus/stage1", "corpus/stage2"]
    outputs: ["training/encoder"]

  - name: train-stage1
    help: "Train symbol_definer on Symlink"
    script:
      - >-
        python -m spacy train configs/stage1.cfg --output training/stage1 --gpu-id ${vars.gpu}
        --paths.train corpus/stage1/train.spacy --paths.dev corpus/stage1/dev.spacy
        --training.max_steps ${vars.stage1_steps} --training.eval_frequency ${vars.stage1_eval}
    deps: ["configs/stage1.cfg", "corpus/stage1", "training/encoder"]
    outputs: ["training/stage1/model-best"]

  - name: train-stage2
    help: "Train both components on the domain corpora, from stage 1's best checkpoint"
    script:
      - >-
        python -m spacy train configs/stage2.cfg --output training/stage2 --gpu-id ${vars.gpu}
        --paths.train corpus/stage2/train.spacy --paths.dev corpus/stage2/dev.spacy
        --training.max_steps ${vars.stage2_steps} --training.eval_frequency ${vars.stage2_eval}
    deps: ["configs/stage2.cfg", "corpus/stage2", "training/stage1/model-best"]
    outputs: ["training/stage2/model-best"]

  - name: teacher-stage1
    help: "Train a base-size English teacher on Symlink"
    script:
      - 'python -m spacy_defx.training encoder "${vars.teacher}" corpus training/teacher/encoder'
      - >-
        python -m spacy train configs/stage1.cfg --output training/teacher/stage1 --gpu-id ${vars.gpu}
        --paths.encoder training/teacher/encoder --paths.train corpus/stage1/train.spacy --paths.dev corpus/teacher/dev.spacy
        --training.optimizer.learn_rate.initial_rate 0.00005 --training.optimizer.head_factor 30
        --training.max_steps ${vars.teacher1_steps} --training.eval_frequency 300
    deps: ["configs/stage1.cfg", "corpus/stage1", "corpus/teacher"]
    outputs: ["training/teacher/stage1/model-last"]

  - name: teacher-stage2
    help: "Train the teacher on the English domain corpora"
    script:
      - >-
        python -m spacy train configs/teacher.cfg --output training/teacher/stage2 --gpu-id ${vars.gpu}
        --paths.train corpus/teacher/train.spacy --paths.dev corpus/teacher/dev.spacy
        --training.max_steps ${vars.teacher2_steps}
    deps: ["configs/teacher.cfg", "corpus/teacher", "training/teacher/stage1/model-last"]
    outputs: ["training/teacher/stage2/model-last"]

  - name: distil
    help: "Store the teacher's word vectors and answers for every sentence of the training sources"
    script:
      - python -m spacy_defx.training distil training/teacher/stage2/model-last assets corpus/notes --limit ${vars.limit}
    deps: ["training/teacher/stage2/model-last"]
    outputs: ["corpus/notes"]

  - name: train-student
    help: "Go on from stage 3 with all labels and the teacher's notes, average with the start, and fit the scores"
    script:
      - >-
        python -m spacy_defx.training student training/stage3/model-mean corpus/notes training/student
        ${vars.student_steps} corpus/stage2/train.spacy corpus/student/symlink.spacy --gpu-id ${vars.gpu}
      - >-
        python -m spacy_defx.training average training/stage3/model-mean training/student/model-last
        training/student/model-mean --share 0.7
      - python -m spacy_defx.training calibrate training/student/model-mean corpus/stage2/dev.spacy training/final
    deps: ["corpus/stage2", "corpus/student", "corpus/notes", "training/stage3/model-mean"]
    outputs: ["training/final"]

  - name: train-stage3
    help: "A short pass over the rest of Symlink, averaged with its start"
    script:
      - >-
        python -m spacy train configs/stage3.cfg --output training/stage3 --gpu-id ${vars.gpu}
        --paths.train corpus/stage3/train.spacy --paths.dev corpus/stage2/dev.spacy
        --training.max_steps ${vars.stage3_steps}
      - python -m spacy_defx.training average training/stage2/model-best training/stage3/model-last training/stage3/model-mean
    deps: ["configs/stage3.cfg", "corpus/stage3", "training/stage2/model-best"]
    outputs: ["training/stage3/model-mean"]

  - name: calibrate
    help: "Fit the definitions' scores to the validation set"
    script: ["python -m spacy_defx.training calibrate training/stage3/model-mean corpus/stage2/dev.spacy training/final"]
    deps: ["training/stage3/model-mean", "corpus/stage2"]
    outputs: ["training/final"]

  - name: evaluate
    help: "Score the pipeline on the held-out sources"
    script: ["python -m spacy_defx.training evaluate training/final corpus/test metrics/test.json"]
    deps: ["training/final", "corpus/test"]
    outputs: ["metrics/test.json"]

  - name: package
    help: "Build a wheel, which spacy.load opens as en_defx"
    script: ["python -m spacy_defx.training package training/final packages"]
    deps: ["training/final"]
    outputs_no_cache: ["packages/en_defx-0.1.0"]

  - name: bundle
    help: "Replace the weights that come with spacy-defx"
    script: ["python -m spacy_defx.training bundle training/final spacy_defx/bundled"]
    deps: ["training/final"]
    outputs: ["spacy_defx/bundled"]

  - name: paper-splits
    help: "Split Symlink and the domain corpus as the paper does"
    script: ['python -m spacy_defx.training paper-splits assets "${vars.corpus}" corpus/paper']
    deps: ["assets", "${vars.corpus}"]
    outputs: ["corpus/paper"]

  - name: paper-stage1
    help: "Stage 1 with the paper's architecture, encoder and settings"
    script: ["python -m spacy train configs/paper/stage1.cfg --output training/paper1 --gpu-id ${vars.gpu}"]
    deps: ["configs/paper/stage1.cfg", "corpus/paper"]
    outputs: ["training/paper1/model-best"]

  - name: paper-stage2
    help: "Stage 2 with the paper's settings"
    script:
      - "python -m spacy train configs/paper/stage2.cfg --output training/paper2 --gpu-id ${vars.gpu}"
      - "python -m spacy evaluate training/paper2/model-best corpus/paper/stage2/test.spacy --gpu-id ${vars.gpu}"
    deps: ["configs/paper/stage2.cfg", "training/paper1/model-best"]
    outputs: ["training/paper2/model-best"]
