{% set version = "1.10" %}
{% set major = environ.get("cuda_compiler_version", "0").split(".")[0] | int %}
{% set parts = [
  "core",
  "io",  # [linux]
] %}
{% set parts = parts + ["net"] %}  # [mpi != "nompi"]
{% macro define(name, value="ON") -%}
- ARGS="$ARGS -DBEAM_{{ name | upper }}={{ value }}"
{%- endmacro %}

package:
  name: beam-split
  version: {{ version }}

source:
  url: https://example.org/beam-{{ version.replace(".", "_") }}.tar.gz

build:
  script:
    {% for part in parts %}
    {{ define(part) }}
    {%- endfor %}
    {{ define("cuda", major) }}  # [cuda_compiler_version != "None"]
    - echo level above two  # [level > 2]
    - echo old python  # [py < 311]
    - |
      cmake $ARGS \
        -DLIB=libz{{ SHLIB_EXT }} \  # [x86_64]
        -DPY={{ PY_VER }}
  script_env:
    - MODE=fast  # [unix and not arm64]

requirements:
  build:
    - {{ compiler("c") }}
    - {{ compiler("cuda") }}  # [cuda_compiler_version not in (undefined, "None")]
  host:
    - {{ mpi }}  # [mpi != "nompi"]
    {% if major >= 12 %}
    - cuda-cudart-dev
    {% else %}
    - zlib >=1.2
    {% endif %}

outputs:
  - name: libbeam
    files:
      - lib
  - name: beam-tools
    script: tools.sh  # [unix]
    script: tools.bat  # [win]
    build:
      skip: true  # [osx]
    requirements:
      host:
        - {{ pin_subpackage("libbeam", exact=True) }}
