"""What the clients of DynamoDB and S3 share."""

import os

import boto3


def aws_session() -> boto3.Session:
    # Every other AWS tool reads AWS_REGION; boto3 knows only AWS_DEFAULT_REGION.
    return boto3.Session(region_name=os.environ.get("AWS_REGION") or None)
