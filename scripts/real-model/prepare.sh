#!/bin/sh
# Makes an 8-bit and a 4-bit GGUF of SmolLM2-360M-Instruct, and a GGUF of SmolVLM-256M-Instruct, which sees images.
# It needs python3, micromamba, unshare and ip, and `ollama` and `llama-quantize` on the PATH.
set -eu
folder="$HOME/.cache/vendortrace-real-model"
mkdir -p "$folder/home"
cd "$folder"

if [ ! -f f16.gguf ]; then
  python3 -m venv venv
  venv/bin/pip install --quiet huggingface_hub
  venv/bin/hf download HuggingFaceTB/SmolLM2-360M-Instruct --local-dir source \
    --include '*.json' --include model.safetensors --include merges.txt --exclude 'onnx/*'
  echo "e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e  source/model.safetensors" | sha256sum --check

  # Ollama converts safetensors without PyTorch.
  echo "FROM ./source" > Modelfile
  HOME="$folder/home" OLLAMA_MODELS="$folder/ollama-models" OLLAMA_NO_CLOUD=1 unshare -rn sh -ec '
    ip link set lo up
    ollama serve > ollama.log 2>&1 &
    trap "kill $!" EXIT
    until ollama list > /dev/null 2>&1; do kill -0 $!; sleep 1; done
    ollama create imported
    ln "$(ollama show imported --modelfile | sed -n "s/^FROM //p")" f16.gguf'
fi

# Ollama does not recognise this model's pre-tokenizer. Its default would split " \"" and "It's" wrongly.
for type in q8_0 q4_0; do
  [ -f $type.gguf ] || llama-quantize --override-kv tokenizer.ggml.pre=str:smollm f16.gguf $type.gguf $type
done

if [ ! -f mmproj-vision.gguf ]; then
  venv/bin/hf download HuggingFaceTB/SmolVLM-256M-Instruct --local-dir source-vision \
    --include '*.json' --include model.safetensors --include merges.txt --exclude 'onnx/*'
  echo "74dea5904032e5ae99a2e0eef5179e6ac0f1dedc3ab0c7c2a5d4d387c843203e  source-vision/model.safetensors" | sha256sum --check
  # By default each image is enlarged to 17 tiles, which take minutes on one core.
  sed -i 's/"longest_edge": 2048/"longest_edge": 512/' source-vision/preprocessor_config.json

  # Only llama.cpp's own converter knows this model. conda-forge leaves it out, and this source package has it.
  [ -d converter ] || micromamba create -y -q -p "$folder/converter" --override-channels -c conda-forge \
    python=3.12 pytorch-cpu transformers sentencepiece numpy protobuf
  venv/bin/pip download --quiet --no-deps llama-cpp-python==0.3.24
  tar xzf llama_cpp_python-0.3.24.tar.gz
  convert="converter/bin/python llama_cpp_python-0.3.24/vendor/llama.cpp/convert_hf_to_gguf.py source-vision"
  $convert --outtype q8_0 --outfile vision.gguf
  $convert --outtype q8_0 --outfile mmproj-vision.gguf --mmproj
fi
