context:
  version: "1.10"
  cuda: ${{ cuda_compiler_version != "None" }}
  major: ${{ (cuda_compiler_version | split("."))[0] if cuda else "0" }}
  tag: py${{ python | version_to_buildstring }}
  mode: ${{ env.get("BEAM_MODE", default="fast") }}

recipe:
  name: beam
  version: ${{ version }}

outputs:
  - package:
      name: libbeam
    build:
      script:
        env:
          WITH_CUDA: ${{ cuda }}
        content:
          - if: match(python, ">=3.11")
            then: echo new ${{ tag }}
            else:
              - echo old ${{ mode | upper }}
          - |
            {%- for part in ["core", "io"] %}
            ARGS="$ARGS -DBEAM_${{ part }}=${{ major }}"
            {%- endfor %}
            cmake $ARGS ${{ "-DARM=ON" if arm64 }}
    requirements:
      build:
        - ${{ compiler("c") }}
        - if: cuda
          then:
            - ${{ compiler("cuda") }}
      host:
        - ${{ mpi if mpi != "nompi" }}
        - if: linux and x86_64
          then: zlib >=1.2
  - package:
      name: beam-tools
    build:
      skip:
        - osx
      script: tools.sh
    requirements:
      host:
        - ${{ pin_subpackage("libbeam", exact=True) }}
