github_id: 4
shapes:
  filtered: {status: needs-download, reason: "importing any stage loads CLIP for the safety filter, and checks its hash"}
rows:
  - {id: 91, digest: "44745a34c7", shape: filtered}
  - {id: 92, digest: "093e948af3", shape: filtered}
  - {id: 93, digest: "5e123b5f16", shape: filtered}
  - {id: 95, digest: "935f509837", shape: filtered}
  - {id: 96, digest: "48fb212810", shape: filtered}
  - {id: 99, digest: "478e4597fd", shape: filtered}
  - {id: 101, digest: "d0d4f33f4a", shape: filtered}
  - {id: 104, digest: "3245907fc7", shape: filtered}
  - {id: 105, digest: "4df94734db", shape: filtered}
  - {id: 108, digest: "2e7472cb82", shape: filtered}
  - {id: 109, digest: "164c32d8af", shape: filtered}
  - {id: 110, digest: "aa34c863a7", shape: filtered}
  - {id: 111, digest: "201fbc8ebc", shape: filtered}
  - {id: 113, digest: "eb953019f5", shape: filtered}
  - {id: 114, digest: "bba3aad572", shape: filtered}
  - {id: 115, digest: "c008eade3f", shape: filtered}
  - {id: 116, digest: "3ae71d61eb", shape: filtered}
  - {id: 117, digest: "1c7f49ab51", shape: filtered}
  - {id: 118, digest: "181c5a4109", shape: filtered}
  - {id: 119, digest: "80183a7c84", shape: filtered}
  - {id: 120, digest: "1cb28fdbc9", shape: filtered}
