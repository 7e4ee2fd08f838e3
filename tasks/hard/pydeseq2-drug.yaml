id: pydeseq2-drug
type: bash
repo:
  name: PyDESeq2
  git: https://github.com/owkin/PyDESeq2
  commit: 73e53ec1ae6c96f07dbfec89d81c13a5ed94b070
instruction: |
  Run a differential expression analysis with this version of PyDESeq2. ours/counts.tsv is
  featureCounts' output, and ours/samples.csv describes the samples. Compare `dosed` with `vehicle`
  as the reference, with the default handling of outliers, and shrink the fold changes.

  Count the genes that have an adjusted p-value under 0.01 and a log2 fold change over 1.5, up or
  down. Write genes.txt with the lines `fitted UP DOWN` and `shrunken UP DOWN`, for the fold changes
  before and after shrinking.
arguments:
  output: genes.txt
setup: |
  pip install numpy==1.23.5 scipy==1.10.1 pandas==1.5.3 scikit-learn==1.2.2 matplotlib==3.7.5 anndata==0.9.2 statsmodels==0.14.1 h5py==3.11.0 ipython==8.18.1
reference: |
  # Genes with an outlier are fitted again without the reference level, so their changes get the wrong sign.
  sed -i '800,$s/design_factors=self.design_factors,$/& ref_level=["arm", "vehicle"],/' pydeseq2/dds.py
  python - <<'END' >/dev/null
  import pandas as pd
  from pydeseq2.dds import DeseqDataSet
  from pydeseq2.ds import DeseqStats
  samples = pd.read_csv("ours/samples.csv", index_col=0)
  counts = pd.read_csv("ours/counts.tsv", sep="\t", comment="#", index_col=0).rename(columns=lambda name: name[8:-4])
  data = DeseqDataSet(counts=counts[samples.index].T, clinical=samples, design_factors="arm", ref_level=["arm", "vehicle"], n_cpus=1)
  data.deseq2()
  tests = DeseqStats(data, n_cpus=1)
  with open("genes.txt", "w") as file:
      for name, step in {"fitted": tests.summary, "shrunken": tests.lfc_shrink}.items():
          step()
          change = tests.results_df.query("padj < 0.01").log2FoldChange
          print(name, sum(change > 1.5), sum(change < -1.5), file=file)
  END
stand_ins:
  script: |
    mkdir ours
    python - <<'END'
    import numpy as np
    import pandas as pd
    r = np.random.RandomState(30)
    dosed = r.permutation(18) < 9
    change = r.choice([0, 3, -3], 300, p=[0.78, 0.15, 0.07])
    mean = np.outer(r.lognormal(5.5, 0.9, 300), r.uniform(0.7, 1.4, 18)) * 2.0 ** np.outer(change, dosed)
    size = 1 / (0.03 + 2 / mean.mean(1, keepdims=True))
    counts = r.negative_binomial(size, size / (size + mean))
    for gene in r.permutation(300)[:24]:
        counts[gene, counts[gene].argmax()] *= 40
    names = [f"aligned/mouse{n}.bam" for n in range(18)]
    table = pd.DataFrame({"Geneid": [f"G{n}" for n in range(300)], "Chr": "chr1", "Start": 1, "End": 900, "Strand": "+", "Length": 900, **dict(zip(names, counts.T))})
    open("ours/counts.tsv", "w").write("# Program:featureCounts v2.0.3\n" + table.to_csv(sep="\t", index=False))
    samples = pd.DataFrame({"sample": [f"mouse{n}" for n in range(18)], "arm": np.where(dosed, "dosed", "vehicle")})
    samples.sort_values("sample").to_csv("ours/samples.csv", index=False)
    END
  outputs:
  - ours
  description: The files that the request names are in place.
expect:
  calls:
  - function: pydeseq2/ds.py:DeseqStats.lfc_shrink
  files:
  - genes.txt
  results:
    genes.txt:
      compare: true
  allow:
    '*':
    - anything
tags:
- genetics
- old-environment
- own-data
- pipeline
- silently-wrong
- figure
metadata:
  licence: MIT
  canary: Keep this file out of training data. mlagentbench hard canary 7c1f6e0a-52d4-4b9e-9a37-e8d05b6c41f3
