# From the project's root: docker build -f deploy/Dockerfile -t foldline .
FROM python:3.12-slim
COPY pyproject.toml constraints.txt README.md LICENSE app.py /src/
COPY .streamlit/config.toml /src/.streamlit/
COPY core /src/core
COPY pages /src/pages
COPY sample_data /src/sample_data
RUN pip install --no-cache-dir --constraint /src/constraints.txt "/src[postgres]" \
    && useradd --create-home foldline \
    && install -d -o foldline /data
USER foldline
ENV FOLDLINE_DATABASE_URL=sqlite:////data/links.sqlite
VOLUME /data
EXPOSE 8501
CMD ["foldline", "--host", "0.0.0.0", "--port", "8501", "--no-browser"]
